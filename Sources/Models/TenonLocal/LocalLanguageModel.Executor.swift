import Synchronization
import TenonRemote
public import TenonSession

extension LocalLanguageModel {
    /// Serves the requests of every session that uses one configuration.
    public final class Executor: LanguageModelExecutor {
        private let requestCount = Atomic<Int>(0)

        /// Checks the configuration. Nothing is loaded yet.
        public init(configuration: LocalLanguageModel.Configuration) throws { try configuration.validate() }

        /// Loads the model and reads the transcript into its cache. A failure is left for a request to report.
        public func prewarm(model: LocalLanguageModel, transcript: Transcript) {
            Task {
                try? await admitting(to: model) {
                    if let (server, observer) = try await model.server(continuing: transcript) {
                        return try await server.start(observer: observer)
                    }
                    try await model.read(transcript)
                }
            }
        }

        /// Generates the model's next calls, or its answer.
        public func respond(
            to request: LanguageModelExecutorGenerationRequest, model: LocalLanguageModel,
            streamingInto channel: LanguageModelExecutorGenerationChannel
        ) async throws {
            try await admitting(to: model) {
                var request = request
                if let plan = try await model.plan() {
                    request.generationOptions = plan.needs.completing(request.generationOptions)
                }
                // Only now is it certain what a model that had to be downloaded can do.
                try request.requireCapabilities(of: model)
                if let (server, observer) = try await model.server(continuing: request.transcript) {
                    return try await server.respond(to: request, streamingInto: channel, observer: observer)
                }
                let loaded = try await model.loaded()
                var assignment = Assignment(request)
                let reply = ReplyWriter(channel: channel)
                let generator = Generator(model: loaded, options: request.generationOptions, onUsage: reply.report)
                defer { generator.finish() }
                do {
                    if let question = request.question {
                        return reply.appendAnswer(try await question.reply(using: generator))
                    }
                    if request.contextOptions.isRaw {
                        let prompt = try loaded.format.prompt(raw: assignment.dialogue.current.prompt)
                        try generator.begin(prompt)
                        try await generator.write(Prose(loaded).continuing, after: prompt, onText: reply.appendAnswer)
                        return
                    }
                    try await Shortlist(format: loaded.format).narrow(&assignment, using: generator)
                    try await loaded.dialect.write(reply, to: assignment, using: generator)
                } catch is Generator.CutOff {
                    channel.post(.finish(.length))
                }
            }
        }

        private func admitting(to model: LocalLanguageModel, _ work: () async throws -> Void) async throws {
            let ahead = requestCount.add(1, ordering: .relaxed).oldValue
            defer { requestCount.subtract(1, ordering: .relaxed) }
            guard ahead - model.configuration.maximumConcurrentRequests < model.configuration.maximumQueueLength else {
                throw LanguageModelError.rateLimited(
                    .init(
                        debugDescription:
                            "The model already has \(ahead) requests. Try again later, or raise maximumQueueLength."))
            }
            try await work()
        }
    }
}
