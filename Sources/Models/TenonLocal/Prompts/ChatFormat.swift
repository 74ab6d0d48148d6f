import Foundation
import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSession
import TenonSupport
import TenonTemplate

/// Turns messages into tokens through the model's own chat template. Only the template's text can spell a marker.
struct ChatFormat: Sendable {
    /// ChatML, for a model that has no template.
    private static let fallback: String = """
        {% for message in messages %}<|im_start|>{{ message.role }}
        {{ message.content }}<|im_end|>
        {% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
        {% endif %}
        """

    /// A shorter prefix is read again sooner than it is found on disk.
    private static let shortestStablePrefix: Int = 16
    /// Text with more characters than this for each token of the context is refused without being encoded.
    private static let longestToken: Int = 128

    /// Stands for the system text while a template that reads switches in it runs.
    private static let systemPlaceholder: Unicode.Scalar = "\u{2}"

    let source: String
    let family: Family
    let tokenizer: any Tokenizer
    let contextSize: Int
    private let template: Template
    private let path: String
    private var hasSystemRole: Bool = true

    var vocabulary: Vocabulary { tokenizer.vocabulary }

    /// `path` is the model's file, for errors to name.
    init(tokenizer: any Tokenizer, path: String, contextSize: Int) throws(TenonError) {
        source = tokenizer.vocabulary.chatTemplate ?? Self.fallback
        family = .of(template: source)
        self.tokenizer = tokenizer
        self.path = path
        self.contextSize = contextSize
        do {
            template = try Template(source)
        } catch {
            throw TenonError(invalidModel: path, "its chat template cannot be read (\(error))")
        }
        let probe: MarkedText? = try? render([Message(.system, "\u{1}"), Message(.user, "?")])
        hasSystemRole = probe?.string.unicodeScalars.contains("\u{1}") ?? false
    }

    /// - Parameters:
    ///   - messages: The whole conversation.
    ///   - tools: Definitions for the template to list.
    ///   - thinks: Whether the template should invite reasoning.
    ///   - stable: Beginnings of `messages` that hold nothing of the conversation.
    /// - Returns: The prompt for the model's next message.
    /// - Throws: An error when the template fails.
    func prompt(_ messages: [Message], tools: [JSON] = [], thinks: Bool = false, stable: [[Message]] = []) throws
        -> TokenPrompt
    {
        try refuseIfHopeless(characters: messages.reduce(0) { $0 + $1.content.count })
        let tokens = encode(try render(messages, tools: tools, thinks: thinks))
        guard !tokens.isEmpty else { throw TenonError(invalidModel: path, "its chat template writes no prompt") }
        // What a prompt shares with one that has no conversation in it cannot be the conversation's.
        let lengths = try stable.map { start in
            tokens.commonPrefixLength(
                with: encode(
                    try render(start + [Message(.user, "\u{1}")], tools: tools, thinks: thinks, isDated: false)))
        }
        return TokenPrompt(
            tokens: tokens, stableLengths: Set(lengths.filter { $0 >= Self.shortestStablePrefix }).sorted())
    }

    /// A prompt whose writer is its own template, and so may spell markers.
    func prompt(raw text: String) throws -> TokenPrompt {
        try refuseIfHopeless(characters: text.unicodeScalars.count)
        let tokens = encode(MarkedText(markup: text))
        guard !tokens.isEmpty else { throw TenonError(.invalidInput, "There is no text to continue. Give a prompt.") }
        return TokenPrompt(tokens: tokens)
    }

    private func refuseIfHopeless(characters: Int) throws {
        let leastCount = characters / Self.longestToken
        guard leastCount > max(contextSize, 1 << 13) else { return }
        throw LanguageModelError(
            promptTokens: leastCount, needing: leastCount, contextSize: contextSize, isLowerBound: true)
    }

    private func render(_ messages: [Message], tools: [JSON] = [], thinks: Bool = false, isDated: Bool = true)
        throws(TenonError)
        -> MarkedText
    {
        func spelling(_ token: Token?) -> Value {
            .text(MarkedText(markup: token.map { vocabulary.text(of: [$0]) } ?? ""))
        }
        var messages = messages
        for index in messages.indices where messages[index].role == .system && !hasSystemRole {
            messages[index].role = .user
        }
        messages = messages.alternating
        var hidden: MarkedText?
        if family.readsSwitches, messages.first?.role == .system {
            hidden = exchange(&messages[0].content, with: MarkedText(data: String(Self.systemPlaceholder)))
        }
        do {
            var text = try template.render([
                "messages": .list(messages.map(\.value)),
                "tools": tools.isEmpty ? .none : Value(data: .array(tools)),
                "add_generation_prompt": .bool(true),
                "enable_thinking": .bool(thinks),
                "bos_token": spelling(vocabulary.beginningOfSequence),
                "eos_token": spelling(vocabulary.endOfSequence),
            ])
            text = movingDate(in: text, isKept: isDated)
            if let hidden, let place = text.elements.firstIndex(where: { $0.scalar == Self.systemPlaceholder }) {
                text = MarkedText(text.elements[..<place] + hidden.elements + text.elements[(place + 1)...])
            }
            // Harmony's template leaves the choice of a channel to the model, and only this one is for the user.
            return source.contains("<|channel|>") ? text + "<|channel|>final<|message|>" : text
        } catch {
            throw TenonError(.invalidInput, "The chat template of \(path) cannot render this conversation: \(error).")
        }
    }

    /// Moves the date's line to the end of the system text, so that a new day leaves all before it in the cache.
    private func movingDate(in text: MarkedText, isKept: Bool) -> MarkedText {
        let all = text.elements
        guard let label = family.dateLabel,
            let start = all.firstRange(of: MarkedText(markup: label).elements)?.lowerBound,
            !all[start].isData, let end = all[start...].firstIndex(where: { $0.scalar == "\n" }),
            let marker = all[end...].ranges(of: MarkedText(markup: "<|").elements).first(where: {
                !all[$0.lowerBound].isData
            })
        else { return text }
        let line = isKept ? all[start...end] : []
        return MarkedText(
            [all[..<start], all[(end + 1)..<marker.lowerBound], line, all[marker.lowerBound...]].joined())
    }

    /// Neighbouring text and data are encoded together, so that tokens fall where they did in training.
    func encode(continuation text: MarkedText) -> [Token] {
        var tokens: [Token] = []
        var pending = ""
        for run in text.runs {
            for fragment in run.isData ? [.text(run.text)] : vocabulary.split(trusted: run.text) {
                switch fragment {
                case .text(let text):
                    pending += text
                case .marker(let marker):
                    tokens += tokenizer.encode(pending) + [marker]
                    pending = ""
                }
            }
        }
        return tokens + tokenizer.encode(pending)
    }

    private func encode(_ text: MarkedText) -> [Token] {
        var tokens = encode(continuation: text)
        if vocabulary.startsWithBeginningOfSequence, let first = vocabulary.beginningOfSequence, tokens.first != first {
            tokens.insert(first, at: 0)
        }
        return tokens
    }
}
