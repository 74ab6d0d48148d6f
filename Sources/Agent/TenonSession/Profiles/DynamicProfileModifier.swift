public import TenonSDK

extension LanguageModelSession {
    /// A reusable group of modifiers.
    public protocol DynamicProfileModifier {
        /// The type of the result.
        associatedtype Body: LanguageModelSession.DynamicProfile

        /// Modifies a profile.
        @DynamicProfileBuilder func body(content: DynamicProfileModifierContent<Self>) -> Body
    }

    /// Stands for the profile that a modifier is applied to.
    public struct DynamicProfileModifierContent<Modifier: DynamicProfileModifier>: DynamicProfile, PrimitiveProfile {
        /// A profile of the library's own has no body.
        public typealias Body = Never

        fileprivate let content: any DynamicProfile

        func apply(to profile: inout ResolvedProfile) { content.resolveProfile(into: &profile) }
    }

    /// A profile with a modifier applied.
    public struct ModifiedDynamicProfile<Content: DynamicProfile, Modifier: DynamicProfileModifier>: DynamicProfile,
        PrimitiveProfile
    {
        /// A profile of the library's own has no body.
        public typealias Body = Never

        fileprivate let content: Content
        fileprivate let modifier: Modifier

        func apply(to profile: inout ResolvedProfile) {
            modifier.body(content: DynamicProfileModifierContent(content: content)).resolveProfile(into: &profile)
        }
    }
}

extension LanguageModelSession.DynamicProfileModifier {
    /// The profile that is being modified.
    public typealias Content = LanguageModelSession.DynamicProfileModifierContent<Self>
    /// The protocol of profiles.
    public typealias DynamicProfile = LanguageModelSession.DynamicProfile
    /// Reads or writes a property of the session.
    public typealias SessionProperty = TenonSDK.SessionProperty
}

extension LanguageModelSession.DynamicProfile {
    /// Applies a modifier of your own.
    public func modifier(_ modifier: some LanguageModelSession.DynamicProfileModifier) -> some DynamicProfile {
        LanguageModelSession.ModifiedDynamicProfile(content: self, modifier: modifier)
    }

    func configured(_ configure: @escaping (inout ResolvedProfile) -> Void) -> some DynamicProfile {
        ConfiguredProfile(content: self, configure: configure)
    }
}

private struct ConfiguredProfile<Content: LanguageModelSession.DynamicProfile>: LanguageModelSession.DynamicProfile,
    PrimitiveProfile
{
    typealias Body = Never

    let content: Content
    let configure: (inout ResolvedProfile) -> Void

    func apply(to profile: inout ResolvedProfile) {
        configure(&profile)
        content.resolveProfile(into: &profile)
    }
}
