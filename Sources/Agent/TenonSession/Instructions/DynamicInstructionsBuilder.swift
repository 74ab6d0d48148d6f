public import TenonSDK

/// Builds dynamic instructions from instructions, tools, conditions and other dynamic instructions.
@resultBuilder
public struct DynamicInstructionsBuilder {
    /// Takes instructions, or other dynamic instructions.
    public static func buildExpression<Content: DynamicInstructions>(_ content: Content) -> Content { content }

    /// Takes a tool.
    public static func buildExpression(_ tool: some Tool) -> AnyDynamicInstructions { buildExpression([tool]) }

    /// Takes several tools.
    public static func buildExpression(_ tools: [any Tool]) -> AnyDynamicInstructions {
        AnyDynamicInstructions { $0.tools += tools }
    }

    /// Takes an empty block.
    public static func buildBlock() -> EmptyDynamicInstructions { EmptyDynamicInstructions() }

    /// Takes a block of one item.
    public static func buildBlock<Content: DynamicInstructions>(_ content: Content) -> Content { content }

    /// Joins items in order.
    @_disfavoredOverload
    public static func buildBlock<each Content: DynamicInstructions>(_ contents: repeat each Content)
        -> TupleDynamicInstructions<repeat each Content>
    {
        TupleDynamicInstructions(contents: (repeat each contents))
    }

    /// Takes the body of an `if` without an `else`.
    public static func buildOptional<Content: DynamicInstructions>(_ content: Content?) -> Content? { content }

    /// Takes the first branch of a condition.
    public static func buildEither<First, Second>(first: First) -> ConditionalDynamicInstructions<First, Second> {
        ConditionalDynamicInstructions(branch: first)
    }

    /// Takes the second branch of a condition.
    public static func buildEither<First, Second>(second: Second) -> ConditionalDynamicInstructions<First, Second> {
        ConditionalDynamicInstructions(branch: second)
    }

    /// Takes the body of an availability check.
    public static func buildLimitedAvailability(_ content: some DynamicInstructions) -> AnyDynamicInstructions {
        AnyDynamicInstructions(content)
    }
}
