import TenonHTTP
import TenonJSON
import TenonRemote
import TenonSession

/// A request that fails, in the shape of OpenAI's errors.
struct Rejection: Error {
    let status: Int
    private var error: ChatCompletionsLanguageModel.APIError
    /// The calls that an agent had made. A client that tried again by itself would repeat them.
    var calls: [JSON] = []
    var changes: [ToolChange] = []

    init(_ status: Int, _ code: String?, _ message: String, member: String? = nil) {
        self.status = status
        let type = status == 429 ? "rate_limit_error" : status < 500 ? "invalid_request_error" : "server_error"
        error = .init(message: message, type: type, param: member, code: code)
    }

    init(_ failure: any Error) {
        let message = failure.message
        self =
            switch failure {
            case let rejection as Rejection: rejection
            case is CancellationError: Self(503, "cancelled", "The server is stopping. Try again.")
            case LanguageModelError.contextSizeExceeded(let details): Self(overflow: details)
            case LanguageModelError.rateLimited: Self(429, "rate_limit_exceeded", message)
            case LanguageModelError.timeout: Self(504, "timeout", message)
            case LanguageModelError.unsupportedCapability(let details):
                Self(
                    400, "unsupported_parameter", message,
                    member: details.capability == .reasoning ? "reasoning_effort" : "messages")
            case is CheckedStep.Failure: Self(502, "invalid_call", message)
            case is GeneratedContent.ParsingError: Self(502, "invalid_answer", message)
            case is LanguageModelError: Self(400, "invalid_value", message)
            case is ChatCompletionsLanguageModel.RequestError, is ChatCompletionsLanguageModel.APIError:
                Self(502, "upstream_failed", message)
            default: Self(500, (failure as? TenonError)?.code.rawValue, message)
            }
    }

    /// Puts what `work` finds wrong down to the client. The same error from anywhere else is an endpoint's.
    static func ofClient<Value>(_ work: () throws -> Value) throws -> Value {
        do {
            return try work()
        } catch let error as JSON.SyntaxError {
            throw Self(400, "invalid_json", "The request is not valid JSON: \(error).")
        } catch let error as ChatCompletionsLanguageModel.APIError {
            throw Self(400, error.code, error.message, member: error.param)
        }
    }

    /// Clients know a full context by OpenAI's code and by these very words.
    private init(overflow details: LanguageModelError.ContextSizeExceeded) {
        let limit =
            details.contextSize > 0 ? "This model's maximum context length is \(details.contextSize) tokens. " : ""
        self.init(
            400, "context_length_exceeded", "The prompt is too long. \(limit)\(details.debugDescription)",
            member: "messages")
    }

    /// Answers with the error or, if a stream has begun, ends that with it, in the spelling of its writer.
    func send(to exchange: Exchange, through writer: CompletionWriter? = nil) {
        var error = error
        if exchange.isSwamped { error.message = "The request was cancelled, as too much of its stream lay unread." }
        if let code = error.code { exchange.remark("error=\(code)") }
        var body = error.wireForm.object ?? [:]
        body["calls"] = calls.isEmpty ? nil : .array(calls)
        body["changes"] = changes.isEmpty ? nil : ChangeAccount(changes).json
        let text = JSON.object(body).text()
        guard exchange.status == nil else {
            return writer?.fail(.object(body)) ?? exchange.send(event: text, headers: [:])
        }
        var headers = ["Content-Type": "application/json"]
        if !calls.isEmpty { headers["X-Should-Retry"] = "false" }
        if status == 429 { headers["Retry-After"] = "1" }
        if status == 401 { headers["WWW-Authenticate"] = "Bearer" }
        exchange.send(status: status, headers: headers, body: text)
    }
}
