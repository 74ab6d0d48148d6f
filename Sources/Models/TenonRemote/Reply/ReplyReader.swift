import TenonJSON
import TenonSession

/// Turns completion chunks into a session's events.
struct ReplyReader {
    private let names: ToolNames
    private let model: String
    private let channel: LanguageModelExecutorGenerationChannel
    private let start: ContinuousClock.Instant = .now

    private var calls = StreamedCalls()
    private var refusal: String = ""
    private var firstToken: Duration?
    /// The server's counts for each exchange. Until it gives them, each chunk counts as one token.
    private var usages: [LanguageModelSession.Usage] = [.zero]

    /// Whether text is kept back until ``releaseText()``.
    var withholdsText: Bool = false
    private(set) var text: String = ""
    private(set) var wasCutOff: Bool = false

    var hasCalls: Bool { !calls.calls.isEmpty }

    init(_ body: RequestBody, model: String, channel: LanguageModelExecutorGenerationChannel) {
        names = body.names
        self.model = model
        self.channel = channel
    }

    mutating func read(_ chunk: JSON) throws {
        let choice: JSON? = chunk["choices"]?.array?.first
        if let delta = choice?["delta"] ?? choice?["message"] { read(delta: delta) }
        if let counts = chunk["usage"], counts.object != nil {
            usages[usages.count - 1] = Self.usage(counts, timings: chunk["timings"])
        }
        guard let reason = choice?["finish_reason"]?.string else { return }
        wasCutOff = wasCutOff || reason == "length"
        if !refusal.isEmpty { throw LanguageModelError.refusal(.init(debugDescription: refusal)) }
        if reason == "content_filter" {
            throw LanguageModelError.guardrailViolation(
                .init(debugDescription: "The server's content filter stopped the reply."))
        }
    }

    func releaseText() {
        if !hasCalls { channel.post(.response(action: .appendText(text, tokenCount: 0))) }
    }

    /// Drops withheld text, to read a second exchange.
    mutating func startOver() {
        text = ""
        withholdsText = false
        usages.append(.zero)
    }

    /// Reports how the reply ended, and what it cost.
    func finish(sent body: JSON.Object) {
        if wasCutOff { channel.post(.finish(.length)) }
        var metadata: [String: any ConvertibleToGeneratedContent] = [
            MetadataKey.promptText: JSON.object(body).text(.spaced),
            MetadataKey.rawOutput: ([text] + calls.calls.map { "\($0.name)(\($0.arguments))" }).filter { !$0.isEmpty }
                .joined(separator: "\n"),
        ]
        if let firstToken { metadata[MetadataKey.timeToFirstToken] = firstToken.seconds }
        let total: LanguageModelSession.Usage = usages.reduce(into: .zero) { $0.add($1) }
        channel.post(.response(action: .updateUsage(input: total.input, output: total.output, metadata: metadata)))
    }

    private mutating func read(delta: JSON) {
        var isEmpty = true
        for field in ["reasoning_content", "reasoning"] where isEmpty {
            guard let thought = delta[field]?.string, !thought.isEmpty else { continue }
            channel.post(.reasoning(action: .appendText(thought, tokenCount: 1)))
            channel.post(.reasoning(action: .updateMetadata(ReasoningOrigin(model: model, field: field).metadata)))
            isEmpty = false
        }
        let parts: String? = delta["content"]?.array?.compactMap { $0["text"]?.string }.joined()
        if let piece = delta["content"]?.string ?? parts, !piece.isEmpty {
            text += piece
            if !withholdsText { channel.post(.response(action: .appendText(piece, tokenCount: 1))) }
            isEmpty = false
        }
        for fragment in delta["tool_calls"]?.array ?? [] {
            guard let (call, piece) = calls.add(fragment) else { continue }
            let name = names.original(of: call.name)
            channel.post(
                .toolCalls(action: .toolCall(id: call.id, name: name, action: .appendArguments(piece, tokenCount: 1))))
            isEmpty = false
        }
        refusal += delta["refusal"]?.string ?? ""
        if isEmpty { return }
        firstToken = firstToken ?? start.duration(to: .now)
        usages[usages.count - 1].output.totalTokenCount += 1
    }

    private static func usage(_ counts: JSON, timings: JSON?) -> LanguageModelSession.Usage {
        // Counts are added up later, so one that no model could reach must not be believed.
        func count(_ value: JSON?) -> Int { value?.number?.exactly(UInt32.self).map(Int.init) ?? 0 }
        let cached: JSON? = counts["prompt_tokens_details"]?["cached_tokens"] ?? timings?["cache_n"]
        return LanguageModelSession.Usage(
            input: .init(totalTokenCount: count(counts["prompt_tokens"]), cachedTokenCount: count(cached)),
            output: .init(
                totalTokenCount: count(counts["completion_tokens"]),
                reasoningTokenCount: count(counts["completion_tokens_details"]?["reasoning_tokens"])))
    }
}
