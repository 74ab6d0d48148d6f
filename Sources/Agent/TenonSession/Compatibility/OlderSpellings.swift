public import TenonSDK

/// What a tool returned in the first previews of Apple's framework. A tool may return a `String` or a `Generable` value.
public typealias ToolOutput = Prompt

/// Short for ``GenerationOptions/ToolCallingMode``.
public typealias ToolCallingMode = GenerationOptions.ToolCallingMode

extension LanguageModelSession {
    /// The top-level protocol, as some tutorials spell it.
    public typealias DynamicInstructions = TenonSession.DynamicInstructions
    /// The top-level type, as some tutorials spell it.
    public typealias TranscriptErrorHandlingPolicy = TenonSession.TranscriptErrorHandlingPolicy
    /// Reads or writes a property of the session.
    public typealias SessionProperty = TenonSDK.SessionProperty
}
