/// Dynamic instructions whose type is hidden.
public struct AnyDynamicInstructions: DynamicInstructions, PrimitiveInstructions {
    /// A container has no body.
    public typealias Body = Never

    private let resolve: (inout ResolvedProfile) -> Void

    init(resolve: @escaping (inout ResolvedProfile) -> Void) { self.resolve = resolve }

    /// Wraps instructions.
    public init(erasing content: some DynamicInstructions) { self.init(content) }

    /// Hides the type of some dynamic instructions.
    public init(_ content: some DynamicInstructions) { resolve = content.resolve }

    func add(to profile: inout ResolvedProfile) { resolve(&profile) }
}

/// No instructions and no tools.
public struct EmptyDynamicInstructions: DynamicInstructions, PrimitiveInstructions, Sendable {
    /// A container has no body.
    public typealias Body = Never

    /// Creates empty content.
    public init() {}

    func add(to profile: inout ResolvedProfile) {}
}

/// The items of a block, in order.
public struct TupleDynamicInstructions<each Content: DynamicInstructions>: DynamicInstructions, PrimitiveInstructions {
    /// A container has no body.
    public typealias Body = Never

    let contents: (repeat each Content)

    func add(to profile: inout ResolvedProfile) {
        for content in repeat each contents { content.resolve(into: &profile) }
    }
}

/// The branch that a condition took.
public struct ConditionalDynamicInstructions<First: DynamicInstructions, Second: DynamicInstructions>:
    DynamicInstructions,
    PrimitiveInstructions
{
    /// A container has no body.
    public typealias Body = Never

    let branch: any DynamicInstructions

    func add(to profile: inout ResolvedProfile) { branch.resolve(into: &profile) }
}

/// Content for each element of a collection.
public struct DynamicInstructionsForEach<Data: RandomAccessCollection, ID: Hashable, Content: DynamicInstructions>:
    DynamicInstructions, PrimitiveInstructions
{
    /// A container has no body.
    public typealias Body = Never

    private let contents: [Content]

    /// Builds content for each element. Content has no state, so the identifiers are not used.
    public init(
        _ data: Data, id: KeyPath<Data.Element, ID>, @DynamicInstructionsBuilder content: (Data.Element) -> Content
    ) {
        contents = data.map(content)
    }

    /// Builds content for each identifiable element.
    public init(_ data: Data, @DynamicInstructionsBuilder content: (Data.Element) -> Content)
    where Data.Element: Identifiable, ID == Data.Element.ID {
        contents = data.map(content)
    }

    func add(to profile: inout ResolvedProfile) {
        for content in contents { content.resolve(into: &profile) }
    }
}
