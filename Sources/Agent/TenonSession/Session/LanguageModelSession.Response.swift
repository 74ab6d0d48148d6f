import TenonJSON
public import TenonSDK
package import TenonSupport

extension LanguageModelSession {
    /// A model's answer to a prompt.
    public struct Response<Content: Generable> {
        /// The answer.
        public let content: Content
        /// The answer before it was read as `Content`.
        public let rawContent: GeneratedContent
        /// The entries that followed the prompt: calls, outputs, reasoning and the response.
        public let transcriptEntries: ArraySlice<Transcript.Entry>
        /// The tokens that the turn consumed.
        public let usage: Usage
        /// Whether the model finished, or a limit or a guard ended the turn.
        public let stop: StopReason
        /// The answer's numbers, dates and codes that are in no instruction, prompt or result, and so may be made up.
        ///
        /// It is empty for an answer that had no need of a tool, such as plain chat.
        public let unsupported: [String]
        package let account: ChangeAccount

        /// Each call that changes things, a consulted agent's included, with what became of it.
        public var changes: [ToolChange] { account.changes }
        /// Whether a change was asked for or tried and in the end not made, whatever the answer says.
        public var leftChangeUnmade: Bool { account.leftChangeUnmade }

        init(_ progress: Turn.Progress, prompt: Transcript.Prompt, id: GenerationID) throws {
            rawContent = try progress.content(for: prompt, id: id)
            content = try Content(rawContent)
            transcriptEntries = progress.entries[...]
            usage = progress.usage
            stop = progress.stop
            account = ChangeAccount(progress.changes, leftChangeUntried: progress.leftChangeUntried)
            unsupported = progress.unsupported
        }
    }
}

extension LanguageModelSession.Response: Sendable where Content: Sendable {}

extension Turn.Progress {
    func content(for prompt: Transcript.Prompt, id: GenerationID) throws -> GeneratedContent {
        GeneratedContent(
            prompt.responseFormat == nil ? text.generatedContent : try GeneratedContent(json: text), id: id)
    }
}

extension LanguageModelSession.Response {
    /// What the host adds to an answer that goes out as text alone.
    package var notes: [String] { ([doubt?.message].compactMap(\.self) + account.lines).map { "(\($0))" } }

    /// Names the figures that may be made up, if there are any.
    package var doubt: TenonError? {
        guard !unsupported.isEmpty else { return nil }
        return TenonError(
            TenonError.Code(rawValue: "unsupported_answer"),
            "No prompt or result gives \(unsupported.joined(separator: ", ")), so the model may have made that up. Check it before you rely on it."
        )
    }
}
