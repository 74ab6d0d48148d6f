public import FoundationEssentials
package import TenonJSON
public import TenonSDK

extension LanguageModelExecutorGenerationChannel {
    /// A change to the response, the reasoning or the tool calls that a model is generating.
    public struct Event: Sendable {
        enum Target: Sendable { case response, reasoning, toolCalls }

        let target: Target
        let entryID: String?
        let change: Change

        /// Changes the response.
        public static func response(entryID: String? = nil, action: Action<Transcript.Response>) -> Event {
            Event(target: .response, entryID: entryID, change: action.change)
        }

        /// Changes the reasoning.
        public static func reasoning(entryID: String? = nil, action: Action<Transcript.Reasoning>) -> Event {
            Event(target: .reasoning, entryID: entryID, change: action.change)
        }

        /// Changes the tool calls.
        public static func toolCalls(entryID: String? = nil, action: Action<Transcript.ToolCalls>) -> Event {
            Event(target: .toolCalls, entryID: entryID, change: action.change)
        }

        /// Counts a token whose place in the reply is not known yet.
        package static let held: Event = Event(
            target: .toolCalls, entryID: nil, change: .text("", segmentID: nil, replaces: false, tokenCount: 1))

        /// Says why the model stopped. Without it, the reply counts as complete.
        public static func finish(_ reason: FinishReason) -> Event {
            Event(target: .response, entryID: nil, change: .finish(reason))
        }
    }

    /// Why a model stopped writing.
    public struct FinishReason: Hashable, Sendable {
        private let name: String

        /// It had written all that it meant to.
        public static let complete: Self = Self(name: "complete")
        /// A limit on tokens, or the end of the context, cut it off. None of its calls is run.
        public static let length: Self = Self(name: "length")
    }

    /// A change to one kind of transcript content.
    public struct Action<Content>: Sendable {
        let change: Change

        /// Replaces the content's metadata.
        public static func updateMetadata(_ metadata: [String: any ConvertibleToGeneratedContent]) -> Self {
            Self(change: .metadata(metadata.mapValues(\.generatedContent)))
        }

        /// Replaces the request's usage. Without it, the output's token counts are added up.
        public static func updateUsage(
            input: LanguageModelSession.Usage.Input, output: LanguageModelSession.Usage.Output,
            metadata: [String: any ConvertibleToGeneratedContent] = [:]
        ) -> Self {
            Self(change: .usage(.init(input: input, output: output, metadata: metadata)))
        }
    }

    indirect enum Change: Sendable {
        case text(String, segmentID: String?, replaces: Bool, tokenCount: Int)
        case addAttachment(Transcript.AttachmentSegment)
        case removeSegment(id: String)
        case signature(Data, tokenCount: Int)
        case call(id: String, name: String, Change)
        case arguments(JSON)
        case removeCall(id: String)
        case metadata([String: GeneratedContent])
        case usage(LanguageModelSession.Usage)
        case finish(FinishReason)
    }
}

extension LanguageModelExecutorGenerationChannel.Action where Content == Transcript.Response {
    /// Adds text to a segment, by default the last.
    public static func appendText(_ text: String, segmentID: String? = nil, tokenCount: Int) -> Self {
        Self(change: .text(text, segmentID: segmentID, replaces: false, tokenCount: tokenCount))
    }

    /// Replaces the text of a segment, by default the last.
    public static func replaceTextSegment(_ text: String, segmentID: String? = nil, tokenCount: Int) -> Self {
        Self(change: .text(text, segmentID: segmentID, replaces: true, tokenCount: tokenCount))
    }

    /// Adds an attachment.
    public static func addAttachmentSegment(_ segment: Transcript.AttachmentSegment) -> Self {
        Self(change: .addAttachment(segment))
    }

    /// Removes an attachment.
    public static func removeAttachmentSegment(id: String) -> Self { Self(change: .removeSegment(id: id)) }
}

extension LanguageModelExecutorGenerationChannel.Action where Content == Transcript.Reasoning {
    /// Adds text to a segment, by default the last.
    public static func appendText(_ text: String, segmentID: String? = nil, tokenCount: Int) -> Self {
        Self(change: .text(text, segmentID: segmentID, replaces: false, tokenCount: tokenCount))
    }

    /// Replaces the text of a segment, by default the last.
    public static func replaceTextSegment(_ text: String, segmentID: String? = nil, tokenCount: Int) -> Self {
        Self(change: .text(text, segmentID: segmentID, replaces: true, tokenCount: tokenCount))
    }

    /// Sets the reasoning's signature.
    public static func updateSignature(_ signature: Data, tokenCount: Int) -> Self {
        Self(change: .signature(signature, tokenCount: tokenCount))
    }
}

extension LanguageModelExecutorGenerationChannel.Action where Content == Transcript.ToolCalls {
    /// Changes one call. A new `id` starts a new call.
    public static func toolCall(
        id: String, name: String, action: LanguageModelExecutorGenerationChannel.Action<Transcript.ToolCall>
    ) -> Self {
        Self(change: .call(id: id, name: name, action.change))
    }

    /// Withdraws a call.
    public static func removeToolCall(id: String) -> Self { Self(change: .removeCall(id: id)) }
}

extension LanguageModelExecutorGenerationChannel.Action where Content == Transcript.ToolCall {
    /// Gives the call's arguments whole, for a model that has parsed them already.
    package static func setArguments(_ arguments: JSON) -> Self { Self(change: .arguments(arguments)) }

    /// Adds to the JSON text of the call's arguments.
    public static func appendArguments(_ text: String, tokenCount: Int) -> Self {
        Self(change: .text(text, segmentID: nil, replaces: false, tokenCount: tokenCount))
    }
}
