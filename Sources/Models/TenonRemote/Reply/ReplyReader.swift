import TenonJSON
import TenonSession

/// Turns completion chunks into a session's events.
struct ReplyReader {
    private let names: ToolNames
    private let wireNames: Set<String>
    private let model: String
    private let channel: LanguageModelExecutorGenerationChannel
    private let start: ContinuousClock.Instant = .now

    private var calls = StreamedCalls()
    private var refusal: String = ""
    private var tags = ThinkTags()
    private var written: WrittenCalls
    /// Signed reasoning, which the server wants to see again beside the calls.
    private var details: [JSON] = []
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
        // A structured answer may have any shape, that of a call included.
        wireNames = body.withTools == nil && body.withoutTools["response_format"] != nil ? [] : body.wireNames
        written = WrittenCalls(toolNames: wireNames)
        self.model = model
        self.channel = channel
    }

    mutating func read(_ chunk: JSON) throws {
        let choice: JSON? = chunk["choices"]?.array?.first
        if let delta = choice?["delta"] ?? choice?["message"] { read(delta: delta) }
        if let counts = chunk["usage"], counts.object != nil {
            usages[usages.count - 1] = LanguageModelSession.Usage(wireForm: counts, timings: chunk["timings"])
        }
        guard let reason = choice?["finish_reason"]?.string else { return }
        wasCutOff = wasCutOff || reason == "length"
        if !refusal.isEmpty { throw LanguageModelError.refusal(.init(debugDescription: refusal)) }
        if ["abort", "error"].contains(reason) {
            throw ChatCompletionsLanguageModel.APIError(
                message: "it ended its reply with '\(reason)'. See its log.", code: reason)
        }
        if reason == "content_filter" {
            throw LanguageModelError.guardrailViolation(
                .init(debugDescription: "The server's content filter stopped the reply."))
        }
    }

    /// Ends an exchange. Throws if the reply is empty, or shows that the server read only a part of what was sent.
    mutating func complete(_ body: JSON.Object, mayBeEmpty: Bool) throws {
        add(answer: written.read(tags.remainder()))
        let (words, found) = written.remainder()
        add(answer: words)
        for (index, call) in found.enumerated() where calls.calls.count == index {
            add(call: [
                "index": JSON(index), "function": ["name": .string(call.name), "arguments": .string(call.arguments)],
            ])
        }
        let input = usages[usages.count - 1].input
        if let least = body.tokenCountIfAbove(input.totalTokenCount + input.cachedTokenCount) {
            let cause =
                "The server read \(input.totalTokenCount) tokens of a prompt that has over \(least), and dropped the rest. Give its model a longer context."
            throw LanguageModelError.contextSizeExceeded(
                .init(contextSize: input.totalTokenCount, tokenCount: least, debugDescription: cause))
        }
        guard !mayBeEmpty, !hasCalls, !wasCutOff, text.allSatisfy(\.isWhitespace) else { return }
        throw ChatCompletionsLanguageModel.APIError(
            message: "its reply was empty. Its context may be too short for the prompt.", code: "empty_reply")
    }

    func releaseText() {
        if !hasCalls { channel.post(.response(action: .appendText(text, tokenCount: 0))) }
    }

    /// Drops withheld text, to read a second exchange.
    mutating func startOver() {
        text = ""
        tags = ThinkTags()
        written = WrittenCalls(toolNames: [])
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

    private mutating func add(answer piece: String) {
        guard !piece.isEmpty else { return }
        text += piece
        if !withholdsText { channel.post(.response(action: .appendText(piece, tokenCount: 1))) }
    }

    private mutating func add(content piece: String) {
        let parts = tags.read(piece)
        if parts.takesAnswerBack {
            if !text.isEmpty, !withholdsText { channel.post(.response(action: .replaceTextSegment("", tokenCount: 0))) }
            text = ""
            written = WrittenCalls(toolNames: wireNames)
        }
        if !parts.thought.isEmpty { channel.post(.reasoning(action: .appendText(parts.thought, tokenCount: 1))) }
        let answer = written.read(parts.answer)
        add(answer: answer)
        // What is held back still counts toward the turn's budget of tokens.
        if answer.isEmpty, parts.thought.isEmpty { channel.post(.held) }
    }

    /// Returns whether the fragment added to a call that has a name.
    @discardableResult
    private mutating func add(call fragment: JSON) -> Bool {
        guard let (call, piece) = calls.add(fragment) else { return false }
        let name = names.original(of: call.name)
        channel.post(
            .toolCalls(action: .toolCall(id: call.id, name: name, action: .appendArguments(piece, tokenCount: 1))))
        let echo: JSON = ["extra_content": call.extra, "reasoning_details": details.isEmpty ? nil : .array(details)]
        if echo != [:] {
            let metadata = ["model": model.generatedContent, "echo": GeneratedContent(exactly: echo)]
            channel.post(.toolCalls(action: .toolCall(id: call.id, name: name, action: .updateMetadata(metadata))))
        }
        return true
    }

    private mutating func read(delta: JSON) {
        var isEmpty = true
        for field in ["reasoning_content", "reasoning"] where isEmpty {
            guard let thought = delta[field]?.string, !thought.isEmpty else { continue }
            channel.post(.reasoning(action: .appendText(thought, tokenCount: 1)))
            channel.post(.reasoning(action: .updateMetadata(ReasoningOrigin(model: model, field: field).metadata)))
            tags.expectNone()
            isEmpty = false
        }
        let parts: String? = delta["content"]?.array?.compactMap { $0["text"]?.string }.joined()
        if let piece = delta["content"]?.string ?? parts, !piece.isEmpty {
            add(content: piece)
            isEmpty = false
        }
        details += delta["reasoning_details"]?.array ?? []
        for fragment in delta["tool_calls"]?.array ?? [] where add(call: fragment) { isEmpty = false }
        refusal += delta["refusal"]?.string ?? ""
        if isEmpty { return }
        firstToken = firstToken ?? start.duration(to: .now)
        usages[usages.count - 1].output.totalTokenCount += 1
    }

}
