public import Foundation
public import FoundationNetworking
import TenonHTTP
import TenonJSON
public import TenonSession

/// A model behind an OpenAI-compatible server, such as llama-server, vLLM or Ollama.
///
/// A server has no token mask of Tenon's, so it is the session that holds its calls to the mode and the schemas.
public struct ChatCompletionsLanguageModel: LanguageModel {
    /// The name by which the server knows the model.
    public var name: String
    /// The server's address. `/chat/completions` is added, and `/v1` before it unless the path has a version.
    public var url: URL
    /// Sent as a bearer token. It appears in no error, trace, transcript or description.
    public var apiKey: String?
    /// Further headers for every request. Their values are kept as secret as the key.
    public var additionalHeaders: [String: String]
    /// Further members for the body of every request, such as a server's own sampling options.
    public var additionalParameters: [String: GeneratedContent] = [:]
    /// Whether the server takes a JSON schema as `response_format`.
    public var supportsGuidedGeneration: Bool
    /// How long the server may stay silent, before or during its reply. It is rounded up to whole seconds.
    public var timeout: Duration = .seconds(300)
    /// How often a request is sent again when the server is unreachable or busy. A reply that has begun never is.
    public var maximumRetries: Int = 2

    /// The Unix socket of a server that Tenon started.
    var socketPath: String?
    /// Fits a request's body to such a server's model.
    var adapt: @Sendable (inout JSON.Object) -> Void = { _ in }

    /// Models with the same `URLSessionConfiguration` share their connections.
    public let executorConfiguration: Executor.Configuration

    /// Describes a model on a server. Nothing is sent until the first request.
    public init(
        name: String, url: URL, apiKey: String? = nil, additionalHeaders: [String: String] = [:],
        supportsGuidedGeneration: Bool = true, urlSessionConfiguration: URLSessionConfiguration? = nil
    ) {
        self.name = name
        self.url = url
        self.apiKey = apiKey
        self.additionalHeaders = additionalHeaders
        self.supportsGuidedGeneration = supportsGuidedGeneration
        executorConfiguration = Executor.Configuration(urlSession: urlSessionConfiguration)
    }

    /// Everything, since the protocol has no way to ask. The server refuses what its model cannot do.
    public var capabilities: LanguageModelCapabilities {
        LanguageModelCapabilities(
            [.toolCalling, .reasoning, .vision] + (supportsGuidedGeneration ? [.guidedGeneration] : []))
    }
}

extension ChatCompletionsLanguageModel: CustomStringConvertible, CustomReflectable {
    /// The model's name and its server, without credentials.
    public var description: String { "\(name) at \(url.origin)" }

    /// Shows no members, so that `dump` and test failures cannot print a key.
    public var customMirror: Mirror { Mirror(self, children: []) }
}
