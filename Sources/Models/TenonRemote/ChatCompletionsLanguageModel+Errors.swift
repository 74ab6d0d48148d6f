public import Foundation
import TenonJSON
import TenonSession

extension ChatCompletionsLanguageModel {
    /// A request that got no whole reply. Time-outs, rate limits and a full context are `LanguageModelError`s.
    public enum RequestError: LocalizedError, Equatable {
        /// No connection could be made, or it closed before the server answered.
        case unreachable(server: String, reason: String)
        /// The server answered with a failure. `data` is the start of its body, without any credentials.
        case httpError(statusCode: Int, data: Data)
        /// The reply is not a stream of chat completions.
        case invalidStreamData
        /// The stream ended before the reply did.
        case streamInterrupted

        /// What happened, and what to check.
        public var errorDescription: String? {
            switch self {
            case .unreachable(let server, let reason):
                "Cannot reach \(server): \(reason). Check that the server is running at that address."
            case .httpError(let status, let data):
                "The server answered with status \(status)\(Self.explanation(in: data))\(Self.remedy(for: status))"
            case .invalidStreamData:
                "The server's reply is not a stream of chat completions. Check that the URL is an OpenAI-compatible API."
            case .streamInterrupted:
                "The server's reply broke off before its end. Try again, and see the server's log."
            }
        }

        /// Whether the server refused the request since its model cannot see.
        var isAboutImages: Bool {
            guard case .httpError(_, let data) = self else { return false }
            return Self.explanation(in: data).contains(/(?i)image|multi-?modal|vision/)
        }

        private static func explanation(in body: Data) -> String {
            let text = APIError(body: body)?.message ?? String(decoding: body, as: UTF8.self)
            let line: Substring = text.split(whereSeparator: \.isWhitespace).joined(separator: " ").prefix(400)
            return line.isEmpty ? "." : ": \(line)\(line.hasSuffix(".") ? "" : ".")"
        }

        private static func remedy(for status: Int) -> String {
            switch status {
            case 300..<400: " Redirects are not followed, so give the final address."
            case 401, 403: " Check the API key."
            case 404: " Check the URL and the model's name."
            default: ""
            }
        }
    }

    /// A failure that the server reported inside its stream.
    public struct APIError: LocalizedError, Equatable {
        /// The server's words.
        public var message: String
        /// The kind of failure, in the server's terms.
        public var type: String?
        /// The member of the request that is at fault.
        public var param: String?
        /// The server's code for the failure.
        public var code: String?

        /// Creates an error from its parts.
        public init(message: String, type: String? = nil, param: String? = nil, code: String? = nil) {
            self.message = message
            self.type = type
            self.param = param
            self.code = code
        }

        /// The server's words.
        public var errorDescription: String? { "The server failed: \(message)" }
    }
}

extension ChatCompletionsLanguageModel.APIError {
    /// Reads `{"error": {…}}`, `{"error": "…"}` or the bare `{"message": …}` that some servers send.
    init?(body: some Sequence<UInt8>) {
        guard let document = try? JSON(parsing: body) else { return nil }
        // Google's servers put it in a list.
        let error = (document.array?.first ?? document)["error"] ?? document
        guard let message = error.string ?? error["message"]?.string else { return nil }
        self.init(
            message: message, type: error["type"]?.string, param: error["param"]?.string,
            code: error["code"]?.string ?? error["code"]?.number?.description)
    }

    /// The same failure as the session knows it, if it says that the request does not fit in the context.
    var contextOverflow: LanguageModelError? {
        guard
            code == "context_length_exceeded" || type == "exceed_context_size_error"
                || message.contains(
                    /(?i)maximum context length|context (length|size|window) (of only|has been exceeded|exceeded)|exceeds? the (\w+ )?context|(prompt|input) is too long|input token count.*exceeds/
                )
        else { return nil }
        // Servers give the limit and the size of the request in either order, and the limit is the smaller.
        let counts: [Int] = message.matches(of: /(\d+) tokens/).prefix(2).compactMap { Int($0.1) }.sorted()
        return .contextSizeExceeded(
            .init(contextSize: counts.first ?? 0, tokenCount: counts.last ?? 0, debugDescription: message))
    }
}
