/// Standing directions for a model, which come before the conversation. Keep users' text out of them.
public struct Instructions: Sendable, InstructionsRepresentable {
    package let parts: [MessagePart]

    package init(parts: [MessagePart]) { self.parts = parts }

    /// Creates instructions from text or another representable value.
    public init(_ content: some InstructionsRepresentable) { self = content.instructionsRepresentation }

    /// Creates instructions from several values, each on a line of its own.
    public init(@InstructionsBuilder _ content: () throws -> Instructions) rethrows { self = try content() }

    /// The value itself.
    public var instructionsRepresentation: Instructions { return self }
}

/// A type that can be part of instructions.
public protocol InstructionsRepresentable {
    /// The value as part of instructions.
    @InstructionsBuilder var instructionsRepresentation: Instructions { get }
}

/// Builds instructions from a line per expression.
@resultBuilder
public struct InstructionsBuilder {
    /// Takes a representable value.
    public static func buildExpression<Content: InstructionsRepresentable>(_ content: Content) -> Content { content }

    /// Joins values in order.
    public static func buildBlock<each Content: InstructionsRepresentable>(_ contents: repeat each Content)
        -> Instructions
    {
        var parts: [MessagePart] = []
        for content in repeat each contents { parts += content.instructionsRepresentation.parts }
        return Instructions(parts: parts)
    }

    /// Joins the values of a loop.
    public static func buildArray(_ contents: [some InstructionsRepresentable]) -> Instructions {
        Instructions(contents)
    }

    /// Takes the first branch of a condition.
    public static func buildEither(first content: some InstructionsRepresentable) -> Instructions {
        Instructions(content)
    }

    /// Takes the second branch of a condition.
    public static func buildEither(second content: some InstructionsRepresentable) -> Instructions {
        Instructions(content)
    }

    /// Takes the body of an `if` without an `else`.
    public static func buildOptional(_ content: Instructions?) -> Instructions { content ?? Instructions(parts: []) }

    /// Takes the body of an availability check.
    public static func buildLimitedAvailability(_ content: some InstructionsRepresentable) -> Instructions {
        Instructions(content)
    }
}

extension Array: InstructionsRepresentable where Element: InstructionsRepresentable {
    /// The elements, each on a line of its own.
    public var instructionsRepresentation: Instructions {
        return Instructions(parts: flatMap(\.instructionsRepresentation.parts))
    }
}
