/// What a person, or a tool in reply, says to a model.
public struct Prompt: Sendable, PromptRepresentable {
    package let parts: [MessagePart]

    package init(parts: [MessagePart]) { self.parts = parts }

    /// Creates a prompt from text or another representable value.
    public init(_ content: some PromptRepresentable) { self = content.promptRepresentation }

    /// Creates a prompt from several values, each on a line of its own.
    public init(@PromptBuilder _ content: () throws -> Prompt) rethrows { self = try content() }

    /// The value itself.
    public var promptRepresentation: Prompt { return self }
}

/// A type that can be part of a prompt.
public protocol PromptRepresentable {
    /// The value as part of a prompt.
    @PromptBuilder var promptRepresentation: Prompt { get }
}

/// Builds a prompt from a line per expression.
@resultBuilder
public struct PromptBuilder {
    /// Takes a representable value.
    public static func buildExpression<Content: PromptRepresentable>(_ content: Content) -> Content { content }

    /// Joins values in order.
    public static func buildBlock<each Content: PromptRepresentable>(_ contents: repeat each Content) -> Prompt {
        var parts: [MessagePart] = []
        for content in repeat each contents { parts += content.promptRepresentation.parts }
        return Prompt(parts: parts)
    }

    /// Joins the values of a loop.
    public static func buildArray(_ contents: [some PromptRepresentable]) -> Prompt { Prompt(contents) }

    /// Takes the first branch of a condition.
    public static func buildEither(first content: some PromptRepresentable) -> Prompt { Prompt(content) }

    /// Takes the second branch of a condition.
    public static func buildEither(second content: some PromptRepresentable) -> Prompt { Prompt(content) }

    /// Takes the body of an `if` without an `else`.
    public static func buildOptional(_ content: Prompt?) -> Prompt { content ?? Prompt(parts: []) }

    /// Takes the body of an availability check.
    public static func buildLimitedAvailability(_ content: some PromptRepresentable) -> Prompt { Prompt(content) }
}

extension Array: PromptRepresentable where Element: PromptRepresentable {
    /// The elements, each on a line of its own.
    public var promptRepresentation: Prompt { return Prompt(parts: flatMap(\.promptRepresentation.parts)) }
}
