import TenonAgents
import TenonJSON
import TenonRemote
import TenonSDK
import TenonSession
import TenonSupport

/// Any error, as the command reports it.
struct Failure {
    let code: String
    let message: String
    let status: ExitStatus
    /// The turn that it ended, if any.
    let turn: FailedTurn?

    init(_ thrown: any Error) {
        turn = thrown as? FailedTurn
        let error = turn?.cause ?? thrown
        var cause: any Error = error
        while let wrapper = cause as? LanguageModelSession.ToolCallError { cause = wrapper.underlyingError }
        let isInterrupted = cause is CancellationError || Task.isCancelled
        code = isInterrupted ? "interrupted" : Self.code(of: error)
        message = isInterrupted ? "Interrupted." : error.message
        status =
            switch error {
            case _ where isInterrupted: .interrupted
            case let error as TenonError where error.code == .usage: .wrongUsage
            case is LoopGuards.Trip: .stopped
            case is LanguageModelSession.Pause: .paused
            case let error as GeneratedContent.ParsingError where error.underlyingError is LoopGuards.Trip: .stopped
            default: .failed
            }
    }

    var json: JSON { ["code": .string(code), "message": .string(message)] }

    /// All that `--json` prints of it.
    var report: JSON {
        var members = turn?.details.object ?? [:]
        members["error"] = json
        return .object(members)
    }

    private static func code(of error: any Error) -> String {
        switch error {
        case let error as TenonError: error.code.rawValue
        case let error as LanguageModelError: error.code
        case let error as LoopGuards.Trip: error.reason.rawValue
        case let error as GeneratedContent.ParsingError:
            error.underlyingError.flatMap { $0 as? LoopGuards.Trip }?.reason.rawValue ?? "invalid_answer"
        case is LanguageModelSession.Pause: "paused"
        case is ToolFailure, is LanguageModelSession.ToolCallError: "tool_failed"
        case is ChatCompletionsLanguageModel.RequestError, is ChatCompletionsLanguageModel.APIError: "server"
        default: "failed"
        }
    }
}

extension LanguageModelError {
    fileprivate var code: String {
        switch self {
        case .contextSizeExceeded: "context_size_exceeded"
        case .guardrailViolation: "guardrail_violation"
        case .rateLimited: "rate_limited"
        case .unsupportedLanguageOrLocale: "unsupported_language"
        case .refusal: "refusal"
        case .unsupportedGenerationGuide: "unsupported_guide"
        case .unsupportedCapability: "unsupported_capability"
        case .unsupportedTranscriptContent: "unsupported_content"
        case .timeout: "timeout"
        }
    }
}
