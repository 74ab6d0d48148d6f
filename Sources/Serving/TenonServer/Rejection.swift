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
            case LanguageModelError.contextSizeExceeded:
                Self(400, "context_length_exceeded", message, member: "messages")
            case LanguageModelError.rateLimited: Self(429, "rate_limit_exceeded", message)
            case LanguageModelError.timeout: Self(504, "timeout", message)
            case LanguageModelError.unsupportedCapability(let details):
                Self(
                    400, "unsupported_parameter", message,
                    member: details.capability == .reasoning ? "reasoning_effort" : "messages")
            case is GeneratedContent.ParsingError: Self(502, "invalid_answer", message)
            case is LanguageModelError: Self(400, "invalid_value", message)
            case is ChatCompletionsLanguageModel.RequestError, is ChatCompletionsLanguageModel.APIError:
                Self(502, "upstream_failed", message)
            default: Self(500, (failure as? TenonError)?.code.rawValue, message)
            }
    }

    /// Answers with the error or, if a stream has begun, ends that with it.
    func send(to exchange: Exchange) {
        if let code = error.code { exchange.remark("error=\(code)") }
        var body = error.wireForm.object ?? [:]
        body["calls"] = calls.isEmpty ? nil : .array(calls)
        body["changes"] = changes.isEmpty ? nil : ChangeAccount(changes).json
        let text = JSON.object(body).text()
        guard exchange.status == nil else { return exchange.send(event: text, headers: [:]) }
        var headers = ["Content-Type": "application/json"]
        if !calls.isEmpty { headers["X-Should-Retry"] = "false" }
        if status == 429 { headers["Retry-After"] = "1" }
        if status == 401 { headers["WWW-Authenticate"] = "Bearer" }
        exchange.send(status: status, headers: headers, body: text)
    }
}
