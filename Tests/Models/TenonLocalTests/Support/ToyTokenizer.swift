import TenonEngine
import TenonGGUF

/// Bytes, a few longer pieces that straddle the places where parsers go wrong, and the markers of a template.
struct ToyTokenizer: Tokenizer {
    private static let merges = [
        #"{""#, #"":"#, #" ""#, #"","#, #""}},"#, #""}}]"#, "}},", "}}]", ">{", ">[", "name", "port", "tide", " the",
        "<tool", "_call", "\n\n",
    ]

    let vocabulary: Vocabulary

    init(template: String) {
        let control = Set(template.matches(of: /<\|[a-z_]+\|>/).map { String($0.0) } + ["<|end_of_text|>"]).sorted()
        let added =
            template.contains("named SmolLM")
            ? [] : ["<tool_call>", "</tool_call>", "</tool_response>", "<think>", "</think>"].filter(template.contains)
        let text = (0...255).map { [UInt8($0)] } + Self.merges.map { Array($0.utf8) }
        let kinds: [Vocabulary.Kind] =
            text.map { _ in .normal } + control.map { _ in .control } + added.map { _ in .userDefined } + [.unused]
        let pieces = text + (control + added + ["<unused7>"]).map { Array($0.utf8) }
        var vocabulary = Vocabulary(pieces: ByteStrings(pieces), kinds: kinds)
        vocabulary.chatTemplate = template
        vocabulary.endOfGeneration = Set(["<|im_end|>", "<|eot_id|>", "<|end_of_text|>"].compactMap(vocabulary.marker))
        vocabulary.endOfSequence = vocabulary.marker(spelled: "<|end_of_text|>")
        self.vocabulary = vocabulary
    }

    private init(_ vocabulary: Vocabulary) { self.vocabulary = vocabulary }

    /// The same tokenizer, for a model that expects this marker first.
    func starting(with marker: String) -> ToyTokenizer {
        var vocabulary = vocabulary
        vocabulary.beginningOfSequence = vocabulary.marker(spelled: marker)
        vocabulary.startsWithBeginningOfSequence = true
        return ToyTokenizer(vocabulary)
    }

    func encode(_ text: String) -> [Token] {
        var rest = Array(text.utf8)[...]
        var tokens = [Token]()
        while let byte = rest.first {
            let merge = Self.mergesByFirstByte[byte]?.first { rest.starts(with: $0.element.utf8) }
            tokens.append(merge.map { Token(256 + $0.offset) } ?? Token(byte))
            rest.removeFirst(merge?.element.utf8.count ?? 1)
        }
        return tokens
    }

    private static let mergesByFirstByte = Dictionary(
        grouping: merges.enumerated().sorted { $0.element.count > $1.element.count }, by: { $0.element.utf8.first })
}
