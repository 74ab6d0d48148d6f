public import TenonSDK

extension LanguageModelSession {
    /// Chooses the instructions, tools, model and options anew before every model request.
    ///
    /// ``body`` may be evaluated several times for one request, so it must have no side effects.
    public protocol DynamicProfile {
        /// The type of the content.
        associatedtype Body: DynamicProfile

        /// Exactly one profile, perhaps chosen by a condition.
        @DynamicProfileBuilder var body: Body { get }
    }

    /// Instructions and tools, to which modifiers add a model, options and hooks.
    public struct Profile: DynamicProfile, PrimitiveProfile {
        /// A profile of the library's own has no body.
        public typealias Body = Never

        private let content: any DynamicInstructions

        /// Creates a profile from instructions and tools.
        public init(@DynamicInstructionsBuilder _ content: () -> some DynamicInstructions) { self.content = content() }

        func apply(to profile: inout ResolvedProfile) {
            profile.instructions = []
            content.resolve(into: &profile)
        }
    }

    /// A profile whose type is hidden.
    public struct AnyDynamicProfile: DynamicProfile, PrimitiveProfile {
        /// A profile of the library's own has no body.
        public typealias Body = Never

        private let content: any DynamicProfile

        /// Hides a profile's type.
        public init(_ content: some DynamicProfile) { self.content = content }

        /// Wraps a profile.
        public init(erasing content: some DynamicProfile) { self.init(content) }

        func apply(to profile: inout ResolvedProfile) { content.resolveProfile(into: &profile) }
    }

    /// The branch that a condition took.
    public struct ConditionalDynamicProfile<First: DynamicProfile, Second: DynamicProfile>: DynamicProfile,
        PrimitiveProfile
    {
        /// A profile of the library's own has no body.
        public typealias Body = Never

        fileprivate let branch: any DynamicProfile
        fileprivate let isFirst: Bool

        func apply(to profile: inout ResolvedProfile) {
            // Both branches may have one type, and are still two profiles.
            if isFirst { profile.identity.append(ObjectIdentifier(Self.self)) }
            branch.resolveProfile(into: &profile)
        }
    }

    /// Builds exactly one profile, perhaps chosen by `if` and `else` or by `switch`.
    @resultBuilder
    public struct DynamicProfileBuilder {
        /// Takes the one profile.
        public static func buildBlock<Content: DynamicProfile>(_ content: Content) -> Content { content }

        /// Takes the first branch of a condition.
        public static func buildEither<First, Second>(first: First) -> ConditionalDynamicProfile<First, Second> {
            ConditionalDynamicProfile(branch: first, isFirst: true)
        }

        /// Takes the second branch of a condition.
        public static func buildEither<First, Second>(second: Second) -> ConditionalDynamicProfile<First, Second> {
            ConditionalDynamicProfile(branch: second, isFirst: false)
        }

        /// Takes the body of an availability check.
        public static func buildLimitedAvailability(_ content: some DynamicProfile) -> AnyDynamicProfile {
            AnyDynamicProfile(content)
        }
    }
}

extension LanguageModelSession.DynamicProfile {
    /// Instructions and tools.
    public typealias Profile = LanguageModelSession.Profile
    /// The protocol of profiles.
    public typealias DynamicProfile = LanguageModelSession.DynamicProfile
    /// Reads or writes a property of the session.
    public typealias SessionProperty = TenonSDK.SessionProperty

    func resolveProfile(into profile: inout ResolvedProfile) {
        profile.identity.append(ObjectIdentifier(Self.self))
        if let primitive = self as? any PrimitiveProfile { return primitive.apply(to: &profile) }
        profile.name = "\(Self.self)"
        body.resolveProfile(into: &profile)
    }
}

/// The library's own profiles, where evaluation ends.
protocol PrimitiveProfile {
    func apply(to profile: inout ResolvedProfile)
}

extension LanguageModelSession.DynamicProfile where Body == Never {
    /// A profile that is part of the library has no body.
    public var body: Never { preconditionFailure("\(Self.self) has no body") }
}

extension Never: LanguageModelSession.DynamicProfile {}
