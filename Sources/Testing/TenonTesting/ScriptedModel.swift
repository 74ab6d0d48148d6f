import FoundationEssentials
import Synchronization
public import TenonSession

/// A model that says what a test tells it to, for testing agents quickly and repeatably.
///
/// It has no token mask, so a script may also break the mode or a schema, as a server's model could.
///
/// ```swift
/// let model = ScriptedModel([.call("tide", #"{"port": "Oban"}"#), .answer("At six.")])
/// let session = LanguageModelSession(model: model, tools: [Tide()])
/// ```
public struct ScriptedModel: LanguageModel {
    /// What the model writes in reply to one request.
    public struct Reply: Sendable {
        fileprivate var events: [LanguageModelExecutorGenerationChannel.Event]

        /// An answer, which streams a word at a time. Each word counts as a token.
        public static func answer(_ text: String) -> Reply {
            let words: [String] = text.split(separator: " ", omittingEmptySubsequences: false).enumerated().map {
                ($0 > 0 ? " " : "") + $1
            }
            return Reply(events: words.map { .response(action: .appendText($0, tokenCount: 1)) })
        }

        /// A call of a tool, with its arguments as JSON text.
        public static func call(_ toolName: String, _ arguments: String = "{}") -> Reply {
            Reply(events: [
                .toolCalls(
                    action: .toolCall(
                        id: UUID().uuidString, name: toolName, action: .appendArguments(arguments, tokenCount: 1)))
            ])
        }

        /// Reasoning, to come before an answer or a call.
        public static func reasoning(_ text: String) -> Reply {
            Reply(events: [.reasoning(action: .appendText(text, tokenCount: 1))])
        }

        /// Both in one reply, such as two parallel calls.
        public static func + (first: Reply, second: Reply) -> Reply { Reply(events: first.events + second.events) }

        /// The same reply, ended by the token limit.
        public var cutOff: Reply { Reply(events: events + [.finish(.length)]) }
    }

    /// Plays a model's script.
    public struct Executor: LanguageModelExecutor {
        /// Scripts live in their models, so one executor serves them all.
        public struct Configuration: Hashable, Sendable {}

        /// Creates the executor.
        public init(configuration: Configuration) {}

        /// Sends the script's next reply.
        public func respond(
            to request: LanguageModelExecutorGenerationRequest, model: ScriptedModel,
            streamingInto channel: LanguageModelExecutorGenerationChannel
        ) async throws {
            let number = model.log.requests.withLock { requests in
                requests.append(request)
                return requests.count
            }
            for event in try await model.script(request, number).events { await channel.send(event) }
        }
    }

    private final class Log: Sendable {
        let requests = Mutex<[LanguageModelExecutorGenerationRequest]>([])
    }

    /// What the model claims to support: everything, unless a test narrows it.
    public var capabilities = LanguageModelCapabilities([.toolCalling, .guidedGeneration, .reasoning, .vision])

    private let script: @Sendable (LanguageModelExecutorGenerationRequest, _ number: Int) async throws -> Reply
    private let log = Log()

    /// Gives these replies in order, and throws if asked for more.
    public init(_ replies: [Reply]) {
        script = { _, number in
            guard number <= replies.count else {
                throw TenonError(
                    .invalidInput,
                    "The scripted model has \(replies.count) replies, and was asked for another. Add one.")
            }
            return replies[number - 1]
        }
    }

    /// Works out each reply from its request.
    public init(replying reply: @escaping @Sendable (LanguageModelExecutorGenerationRequest) async throws -> Reply) {
        script = { request, _ in try await reply(request) }
    }

    /// Every request so far, as the model saw it.
    public var requests: [LanguageModelExecutorGenerationRequest] { log.requests.withLock { $0 } }

    /// The one configuration.
    public var executorConfiguration: Executor.Configuration { Executor.Configuration() }
}
