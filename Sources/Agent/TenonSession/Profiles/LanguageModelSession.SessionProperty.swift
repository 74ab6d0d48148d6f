public import TenonSDK

extension LanguageModelSession {
    /// Reads or writes a property of the session.
    public typealias SessionProperty = TenonSDK.SessionProperty
}
