import Foundation
import TenonHTTP
import TenonJSON
import TenonSession
import TenonSupport

/// One server's chat-completions route: credentials, retries, and the meaning of each failure.
struct Endpoint {
    private typealias RequestError = ChatCompletionsLanguageModel.RequestError
    private typealias APIError = ChatCompletionsLanguageModel.APIError

    /// A failure before any of the reply, which may pass.
    private struct TransientFailure: Error {
        let error: any Error
        var requestedDelay: Double?
    }

    private static let errorBodyLimit: Int = 64 << 10

    private let model: ChatCompletionsLanguageModel
    private let client: any HTTPTransport
    private let redactor: Redactor
    private var template: HTTPRequest

    init(_ model: ChatCompletionsLanguageModel, client: any HTTPTransport) throws {
        guard model.url.isWebAddress else {
            throw TenonError(.invalidInput, "A server's URL must start with http:// or https:// and name a host.")
        }
        let key = model.apiKey?.trimmingCharacters(in: .whitespacesAndNewlines) ?? ""
        var headers = HTTPHeaders(model.executorConfiguration.sessionHeaders)
        headers["Content-Type"] = "application/json"
        headers["Accept"] = "text/event-stream"
        if !key.isEmpty { headers["Authorization"] = "Bearer \(key)" }
        for (name, value) in model.additionalHeaders { headers[name] = value }
        let timeout = min(max(model.timeout.seconds.rounded(.up), 1), 1_000_000)
        template = HTTPRequest("POST", model.url.chatCompletions, headers: headers, timeout: .seconds(timeout))
        template.socketPath = model.socketPath
        // A credential may follow a scheme, as in "Basic …", and a short word would match ordinary text.
        let query =
            URLComponents(url: model.url, resolvingAgainstBaseURL: true)?.queryItems?.compactMap(\.value) ?? []
        let words: [String] = (model.additionalHeaders.values + query).flatMap {
            $0.split(separator: " ").map(String.init)
        }
        redactor = Redactor(
            secrets: [key, model.url.password(percentEncoded: false) ?? ""] + words.filter { $0.count >= 8 })
        self.model = model
        self.client = client
    }

    /// Sends a request and passes on each chunk of its reply.
    func post(_ body: JSON.Object, onChunk: (JSON) async throws -> Void) async throws {
        var body = body
        var attempt = 0
        while true {
            do {
                return try await exchange(body, onChunk: onChunk)
            } catch RequestError.httpError(400, let data)
                where body["max_tokens"] != nil && APIError(body: data)?.param == "max_tokens"
            {
                // Some hosted models take only the newer name, which most local servers do not know.
                (body["max_completion_tokens"], body["max_tokens"]) = (body["max_tokens"], nil)
            } catch RequestError.httpError(400, let data)
                where body["temperature"] == 0 && APIError(body: data)?.param == "temperature"
            {
                // Some hosted models cannot be made greedy.
                body["temperature"] = nil
            } catch let failure as TransientFailure {
                let delay = failure.requestedDelay ?? RetryDelay.backOff(afterAttempt: attempt)
                guard attempt < model.maximumRetries, delay <= RetryDelay.longest else { throw failure.error }
                try await Task.sleep(for: .seconds(delay))
                attempt += 1
            }
        }
    }

    private func exchange(_ body: JSON.Object, onChunk: (JSON) async throws -> Void) async throws {
        var request = template
        request.body = Array(JSON.object(body).text().utf8)
        let response: HTTPResponse
        do {
            response = try await client.send(request)
        } catch let error as HTTPError {
            throw error == .timedOut ? timeout : unreachable(error)
        }
        guard response.status == 200 else {
            let explanation = try? await response.body(stoppingPast: Self.errorBodyLimit)
            try Task.checkCancellation()
            throw failure(response, body: explanation ?? [])
        }
        var stream = ChunkStream()
        do {
            while !stream.isDone, let bytes = try await response.nextChunk() {
                for chunk in try stream.chunks(in: bytes) {
                    try Task.checkCancellation()
                    try await onChunk(checked(chunk))
                }
            }
        } catch let error as HTTPError {
            // A connection that breaks is judged by whether the reply was whole.
            if error == .timedOut { throw timeout }
        }
        for chunk in try stream.remainder() { try await onChunk(checked(chunk)) }
        guard stream.isComplete else { throw RequestError.streamInterrupted }
    }

    private func checked(_ chunk: JSON) throws -> JSON {
        guard chunk["error"] ?? .null != .null || chunk["object"] == "error" else { return chunk }
        let text = redactor.scrub(chunk.text())
        let error = APIError(body: text.utf8) ?? APIError(message: text)
        throw error.contextOverflow ?? error
    }

    private var timeout: LanguageModelError {
        let seconds = Int(template.timeout.seconds)
        return .timeout(
            .init(
                debugDescription: "\(model.url.origin) was silent for \(seconds) s. Check its load, or allow it longer."
            ))
    }

    private func unreachable(_ error: HTTPError) -> TransientFailure {
        let reason = redactor.scrub(error.description).trimmingCharacters(in: ["."])
        return TransientFailure(error: RequestError.unreachable(server: model.url.origin, reason: reason))
    }

    private func failure(_ head: HTTPResponse, body: [UInt8]) -> any Error {
        // Writing JSON again undoes any escapes that would hide a key from the redactor.
        let text = (try? JSON(parsing: body))?.text() ?? String(decoding: body, as: UTF8.self)
        let data = Data(redactor.scrub(text).utf8.prefix(Self.errorBodyLimit / 2))
        let error = RequestError.httpError(statusCode: head.status, data: data)
        let delay: Double? = RetryDelay.requested(by: head)
        if let overflow = APIError(body: data)?.contextOverflow { return overflow }
        switch head.status {
        case 429:
            let details = LanguageModelError.RateLimited(
                resetDate: delay.map { .now + $0 }, debugDescription: error.message)
            return TransientFailure(error: LanguageModelError.rateLimited(details), requestedDelay: delay)
        case let status where RetryDelay.isTransient(status):
            return TransientFailure(error: error, requestedDelay: delay)
        default: return error
        }
    }
}
