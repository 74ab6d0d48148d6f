import TenonEngine
import TenonGrammar
import TenonSupport

/// An engine with all that requests share: its scheduler, its chat format and the index of its tokens.
struct LoadedModel: Sendable {
    let scheduler: Scheduler
    let format: ChatFormat
    let dialect: any Dialect
    let contextSize: Int
    /// The most tokens in a response whose request sets no limit.
    let longestResponse: Int
    let tokenIndex: TokenIndex
    /// The tokens of plain text. Markers and reserved tokens are not among them.
    let textTokens: TokenSet

    var vocabulary: Vocabulary { format.vocabulary }

    /// The engine belongs to the scheduler from now on. `path` is the model's file, for errors to name.
    init(engine: any Engine, path: String, configuration: LocalLanguageModel.Configuration) throws {
        let vocabulary = engine.vocabulary
        let capacity = configuration.capacity(
            contextLength: engine.contextLength, bytesPerToken: engine.stateBytesPerToken)
        longestResponse = configuration.longestResponse
        contextSize = min(engine.contextLength, capacity)
        format = try ChatFormat(tokenizer: engine.tokenizer, path: path, contextSize: contextSize)
        dialect = format.dialect(configuration.dialect)
        let textTokens = TokenSet(vocabulary) {
            vocabulary.kind(of: $0) == .normal && !vocabulary.endOfGeneration.contains($0)
        }
        self.textTokens = textTokens
        tokenIndex = TokenIndex(count: vocabulary.count) { textTokens[$0] ? vocabulary.bytes(of: $0) : nil }
        let disk = configuration.usesDiskCache ? DiskCache(home: configuration.folders) : nil
        disk?.provideSketch(for: engine)
        scheduler = Scheduler(
            engine: engine, capacity: capacity, concurrency: configuration.maximumConcurrentRequests, disk: disk,
            habits: format.family.habits)
    }
}
