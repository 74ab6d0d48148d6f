import Foundation
import FoundationNetworking
import TenonHTTP
import TenonJSON
import TenonSession

/// One server's chat-completions route: credentials, retries, and the meaning of each failure.
struct Endpoint {
    private typealias RequestError = ChatCompletionsLanguageModel.RequestError
    private typealias APIError = ChatCompletionsLanguageModel.APIError

    /// A failure before any of the reply, which may pass.
    private struct Setback: Error {
        let error: any Error
        var requestedDelay: Double?
    }

    private static let errorBodyLimit: Int = 64 << 10

    private let model: ChatCompletionsLanguageModel
    private let client: HTTPClient
    private let redactor: Redactor
    private var template: URLRequest

    init(_ model: ChatCompletionsLanguageModel, client: HTTPClient) throws {
        guard model.url.isWebAddress else {
            throw TenonError(.invalidInput, "A server's URL must start with http:// or https:// and name a host.")
        }
        let key: String = model.apiKey?.trimmingCharacters(in: .whitespacesAndNewlines) ?? ""
        template = URLRequest(url: model.url.chatCompletions)
        template.httpMethod = "POST"
        template.timeoutInterval = min(max(model.timeout.seconds.rounded(.up), 1), 1_000_000)
        let own: [String: String] = ["Content-Type": "application/json", "Accept": "text/event-stream"]
        for (name, value) in Array(own) + (key.isEmpty ? [] : [("Authorization", "Bearer \(key)")])
            + model.additionalHeaders
        {
            guard (name + value).utf8.allSatisfy({ $0 >= 0x20 }) else {
                throw TenonError(
                    .invalidInput, "The header \(name.debugDescription) holds a control character. Remove it.")
            }
            template.setValue(value, forHTTPHeaderField: name)
        }
        // A credential may follow a scheme, as in "Basic …", and a short word would match ordinary text.
        let query: [String] =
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
    func post(_ body: JSON.Object, onChunk: (JSON) throws -> Void) async throws {
        var body: JSON.Object = body
        var attempt: Int = 0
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
            } catch let setback as Setback {
                let delay: Double = setback.requestedDelay ?? RetryDelay.backOff(afterAttempt: attempt)
                guard attempt < model.maximumRetries, delay <= RetryDelay.longest else { throw setback.error }
                try await Task.sleep(for: .seconds(delay))
                attempt += 1
            }
        }
    }

    private func exchange(_ body: JSON.Object, onChunk: (JSON) throws -> Void) async throws {
        var request: URLRequest = template
        request.httpBody = Data(JSON.object(body).text().utf8)
        var head: HTTPURLResponse?
        var errorBody = Data()
        var stream = ChunkStream()
        var isSuccess: Bool { head?.statusCode == 200 }
        do {
            for try await piece in client.send(request) {
                switch piece {
                case .head(let response): head = response
                case .body(let data) where isSuccess:
                    for chunk in try stream.chunks(in: data) { try onChunk(checked(chunk)) }
                case .body(let data): errorBody += data
                }
                if errorBody.count > Self.errorBodyLimit || stream.isDone { break }
            }
        } catch let error as URLError {
            try Task.checkCancellation()
            if error.code == .timedOut { throw timeout }
            if head == nil { throw unreachable(error) }
        }
        try Task.checkCancellation()
        guard let head else { throw RequestError.streamInterrupted }
        guard isSuccess else { throw failure(head, body: errorBody) }
        for chunk in try stream.remainder() { try onChunk(checked(chunk)) }
        guard stream.isComplete else { throw RequestError.streamInterrupted }
    }

    private func checked(_ chunk: JSON) throws -> JSON {
        guard chunk["error"] ?? .null != .null || chunk["object"] == "error" else { return chunk }
        let text: String = redactor.scrub(chunk.text())
        let error: APIError = APIError(body: text.utf8) ?? APIError(message: text)
        throw error.contextOverflow ?? error
    }

    private var timeout: LanguageModelError {
        let seconds = Int(template.timeoutInterval)
        return .timeout(
            .init(
                debugDescription: "\(model.url.origin) was silent for \(seconds) s. Check its load, or allow it longer."
            ))
    }

    private func unreachable(_ error: URLError) -> Setback {
        let reason: String = redactor.scrub(error.localizedDescription).trimmingCharacters(in: ["."])
        return Setback(error: RequestError.unreachable(server: model.url.origin, reason: reason))
    }

    private func failure(_ head: HTTPURLResponse, body: Data) -> any Error {
        // Writing JSON again undoes any escapes that would hide a key from the redactor.
        let text: String = (try? JSON(parsing: body))?.text() ?? String(decoding: body, as: UTF8.self)
        let data = Data(redactor.scrub(text).utf8.prefix(Self.errorBodyLimit / 2))
        let error = RequestError.httpError(statusCode: head.statusCode, data: data)
        let delay: Double? = RetryDelay.requested(by: head)
        if let overflow = APIError(body: data)?.contextOverflow { return overflow }
        switch head.statusCode {
        case 429:
            let details = LanguageModelError.RateLimited(
                resetDate: delay.map { .now + $0 }, debugDescription: error.message)
            return Setback(error: LanguageModelError.rateLimited(details), requestedDelay: delay)
        case 408, 500, 502, 503, 504, 529: return Setback(error: error, requestedDelay: delay)
        default: return error
        }
    }
}
