public import FoundationEssentials
import TenonJSON
public import TenonSDK

/// The terms in which an app reports on a model's answer.
public enum LanguageModelFeedback {
    /// What the person thought of the answer.
    public enum Sentiment: Sendable, CaseIterable {
        case positive, negative, neutral
    }

    /// Something that was wrong with the answer.
    public struct Issue: Sendable, Equatable {
        /// A kind of issue.
        public enum Category: Sendable, CaseIterable {
            case unhelpful, tooVerbose, didNotFollowInstructions, incorrect, stereotypeOrBias, suggestiveOrSexual
            case vulgarOrOffensive, triggeredGuardrailUnexpectedly
        }

        fileprivate let json: JSON

        /// Describes an issue.
        public init(category: Category, explanation: String? = nil) {
            json = ["category": "\(category)", "explanation": explanation.map(JSON.string)]
        }
    }
}

extension LanguageModelSession {
    /// The conversation and a verdict on its last answer, as one line of JSON. Nothing is sent or stored.
    @discardableResult
    public func logFeedbackAttachment(
        sentiment: LanguageModelFeedback.Sentiment?, issues: [LanguageModelFeedback.Issue] = [],
        desiredOutput: Transcript.Entry? = nil
    ) -> Data {
        let feedback: JSON = [
            "type": "tenon.feedback", "version": 1, "sentiment": sentiment.map { "\($0)" },
            "issues": .array(issues.map(\.json)),
            "desiredOutput": desiredOutput?.json, "transcript": transcript.json,
        ]
        return Data("\(feedback.text())\n".utf8)
    }

    /// The same, with the text that the answer should have been.
    @discardableResult
    public func logFeedbackAttachment(
        sentiment: LanguageModelFeedback.Sentiment?, issues: [LanguageModelFeedback.Issue] = [],
        desiredResponseText: String?
    ) -> Data {
        let desired: Transcript.Entry? = desiredResponseText.map { .response(.init(segments: .init(text: $0))) }
        return logFeedbackAttachment(sentiment: sentiment, issues: issues, desiredOutput: desired)
    }

    /// The same, with the value that the answer should have been.
    @discardableResult
    public func logFeedbackAttachment(
        sentiment: LanguageModelFeedback.Sentiment?, issues: [LanguageModelFeedback.Issue] = [],
        desiredResponseContent: (any ConvertibleToGeneratedContent)?
    ) -> Data {
        let desired: Transcript.Entry? = desiredResponseContent.map {
            .response(.init(segments: .init($0.promptRepresentation.parts)))
        }
        return logFeedbackAttachment(sentiment: sentiment, issues: issues, desiredOutput: desired)
    }
}
