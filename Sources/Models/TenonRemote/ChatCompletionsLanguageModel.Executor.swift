import Foundation
import FoundationNetworking
import TenonHTTP
import TenonJSON
import TenonSchema
public import TenonSession

extension ChatCompletionsLanguageModel {
    /// Sends each of a session's requests to the server and streams the reply back.
    public struct Executor: LanguageModelExecutor {
        /// What tells one pool of connections from another.
        public struct Configuration: Hashable, Sendable {
            let urlSession: URLSessionConfiguration?

            /// The headers that the app's session configuration adds to every request.
            var sessionHeaders: [String: String] { urlSession?.httpAdditionalHeaders as? [String: String] ?? [:] }
        }

        private let client: any HTTPTransport

        /// Opens a pool of connections.
        public init(configuration: Configuration) {
            client = URLProtocolTransport(
                classes: configuration.urlSession?.protocolClasses ?? [], fallback: HTTPClient())
        }

        /// Makes one model turn.
        public func respond(
            to request: LanguageModelExecutorGenerationRequest, model: ChatCompletionsLanguageModel,
            streamingInto channel: LanguageModelExecutorGenerationChannel
        ) async throws {
            do {
                try await exchange(request, with: model, streamingInto: channel)
            } catch let error as RequestError where error.isAboutImages {
                // Nobody asked for a tool's image, so a model that cannot see is told of it in words.
                var blind = request
                blind.transcript = request.transcript.withoutToolImages
                guard blind.transcript != request.transcript else { throw error }
                try await exchange(blind, with: model, streamingInto: channel)
            }
        }

        private func exchange(
            _ request: LanguageModelExecutorGenerationRequest, with model: ChatCompletionsLanguageModel,
            streamingInto channel: LanguageModelExecutorGenerationChannel
        ) async throws {
            let server = try Endpoint(model, client: client)
            let body = try await offPool { try RequestBody(request, model: model) }
            var reader = ReplyReader(body, model: model.name, channel: channel)
            var sent = body.withTools ?? body.withoutTools
            defer { reader.finish(sent: sent) }

            func post() async throws {
                try await server.post(sent) { chunk in
                    try reader.read(chunk)
                    try await channel.waitForReader()
                }
                try reader.complete(sent, mayBeEmpty: request.mode == .required || reader.withholdsText)
            }

            // Most servers let a response format rule calls out, so a schema is only enforced once none is made.
            guard let schema = request.schema, body.withTools != nil, request.mode == .allowed else {
                return try await post()
            }
            reader.withholdsText = true
            try await post()
            let isValid = try (try? JSON(parsing: reader.text)).map { try schema.compiled().accepts($0) } ?? false
            if reader.hasCalls || reader.wasCutOff || isValid { return reader.releaseText() }
            reader.startOver()
            sent = body.withoutTools
            try await post()
        }
    }
}
