public import TenonSDK

/// Instructions and tools that are worked out again before every model request.
///
/// ``body`` may be evaluated several times for one request, so it must have no side effects.
public protocol DynamicInstructions {
    /// The type of the content.
    associatedtype Body: DynamicInstructions

    /// Instructions, tools and other dynamic instructions, in order.
    @DynamicInstructionsBuilder var body: Body { get }
}

extension DynamicInstructions {
    /// Repeats content for each element of a collection.
    public typealias ForEach = DynamicInstructionsForEach
    /// Reads a property of the session.
    public typealias SessionProperty = TenonSDK.SessionProperty

    func resolve(into profile: inout ResolvedProfile) {
        if let primitive = self as? any PrimitiveInstructions {
            primitive.add(to: &profile)
        } else {
            body.resolve(into: &profile)
        }
    }
}

/// The library's own content, where evaluation ends.
protocol PrimitiveInstructions {
    func add(to profile: inout ResolvedProfile)
}

extension DynamicInstructions where Body == Never {
    /// Content that is part of the library has no body.
    public var body: Never { preconditionFailure("\(Self.self) has no body") }
}

extension Never: DynamicInstructions {
    /// Never evaluated, since no value exists.
    public var body: Never { fatalError("A value of Never cannot exist") }
}

extension Instructions: DynamicInstructions, PrimitiveInstructions {
    /// Instructions have no body.
    public typealias Body = Never

    func add(to profile: inout ResolvedProfile) { profile.instructions = (profile.instructions ?? []) + .init(parts) }
}

extension Optional: DynamicInstructions, PrimitiveInstructions where Wrapped: DynamicInstructions {
    /// An optional has no body.
    public typealias Body = Never

    func add(to profile: inout ResolvedProfile) { self?.resolve(into: &profile) }
}
