/// Something that a model can call to look things up or to act.
///
/// ```swift
/// struct Greet: Tool {
///     let description = "Greets a person."
///     @Generable struct Arguments { let name: String }
///     func call(arguments: Arguments) async throws -> String { "Hello, \(arguments.name)!" }
/// }
/// ```
public protocol Tool<Arguments, Output>: Sendable {
    /// What the model is shown in reply.
    associatedtype Output: PromptRepresentable
    /// What the model supplies. It always satisfies ``parameters``.
    associatedtype Arguments: ConvertibleFromGeneratedContent

    /// The name by which the model calls the tool. By default it is the type's name.
    var name: String { get }

    /// What the tool does, for the model to decide when to call it.
    var description: String { get }

    /// The schema of the arguments. By default it is that of a `Generable` ``Arguments``.
    var parameters: GenerationSchema { get }

    /// Whether the prompt shows the tool's parameters. They constrain the call either way. The default is true.
    var includesSchemaInInstructions: Bool { get }

    /// Whether a call changes something, so that the `tenon` command asks first. The default is false.
    var changesState: Bool { get }

    /// Whether a call is sure to change nothing. With neither this nor ``changesState``, its effect is unknown.
    var onlyReads: Bool { get }

    /// Runs the tool. Throw ``ToolFailure`` to let the model try again; any other error ends the turn.
    @concurrent func call(arguments: Arguments) async throws -> Output
}

extension Tool {
    /// Reads or writes a property of the session that calls the tool.
    public typealias SessionProperty = TenonSDK.SessionProperty

    /// The type's name.
    public var name: String { "\(Self.self)" }

    /// True: the prompt shows the tool's parameters.
    public var includesSchemaInInstructions: Bool { true }

    /// False: a call needs no approval.
    public var changesState: Bool { false }

    /// False: nothing is promised.
    public var onlyReads: Bool { false }

    /// Calls the tool without knowing its types.
    package func call(content: GeneratedContent) async throws -> Prompt {
        try await call(arguments: Arguments(content)).promptRepresentation
    }
}

extension Tool where Arguments: Generable {
    /// The schema of the arguments' type.
    public var parameters: GenerationSchema { Arguments.generationSchema }
}

extension Tool where Arguments == String {
    /// Models call tools with named arguments, so a lone value cannot be the arguments.
    @available(*, unavailable, message: "Put the value in a @Generable struct, and use that as Arguments.")
    public var parameters: GenerationSchema { Arguments.generationSchema }
}

extension Tool where Arguments == Int {
    /// Models call tools with named arguments, so a lone value cannot be the arguments.
    @available(*, unavailable, message: "Put the value in a @Generable struct, and use that as Arguments.")
    public var parameters: GenerationSchema { Arguments.generationSchema }
}

extension Tool where Arguments == Double {
    /// Models call tools with named arguments, so a lone value cannot be the arguments.
    @available(*, unavailable, message: "Put the value in a @Generable struct, and use that as Arguments.")
    public var parameters: GenerationSchema { Arguments.generationSchema }
}

extension Tool where Arguments == Float {
    /// Models call tools with named arguments, so a lone value cannot be the arguments.
    @available(*, unavailable, message: "Put the value in a @Generable struct, and use that as Arguments.")
    public var parameters: GenerationSchema { Arguments.generationSchema }
}

extension Tool where Arguments == Bool {
    /// Models call tools with named arguments, so a lone value cannot be the arguments.
    @available(*, unavailable, message: "Put the value in a @Generable struct, and use that as Arguments.")
    public var parameters: GenerationSchema { Arguments.generationSchema }
}
