/// Cuts text into the words that byte-pair merges stay within.
///
/// Models publish this step as a regular expression. ``WordScanner`` matches the same words in linear time.
package enum PreTokenizer: String, CaseIterable, Sendable {
    case gpt2 = "gpt-2"
    /// Each digit alone, and GPT-2's words between them.
    case smolLM = "smollm"
    case llama3 = "llama-bpe"
    /// Llama 3's words, without its tokens for whole words. SmolLM3's published files name this one.
    case smaug = "smaug-bpe"
    /// Llama 3's words, with each digit alone.
    case qwen2

    /// The names that llama.cpp's converter gives to other vocabularies that are cut in one of these ways.
    package static let aliases: [String: PreTokenizer] = [
        "olmo": .gpt2, "trillion": .gpt2, "granite-docling": .gpt2,
        "starcoder": .smolLM, "refact": .smolLM, "minerva-7b": .smolLM,
        "llama3": .llama3, "llama-v3": .llama3, "falcon3": .llama3, "pixtral": .llama3, "midm-2.0": .llama3,
        "dbrx": .smaug, "deepseek-r1-qwen": .qwen2, "megrez": .qwen2, "kormo": .qwen2, "stablelm2": .qwen2,
    ]

    /// Reads `tokenizer.ggml.pre`.
    init?(ggufName: String) {
        guard let known = Self.aliases[ggufName] ?? Self(rawValue: ggufName) else { return nil }
        self = known
    }

    func words(in scalars: [Unicode.Scalar]) -> [Range<Int>] {
        var scanner = WordScanner(scalars)
        var words: [Range<Int>] = []
        var start = 0
        while start < scalars.count {
            let end =
                switch self {
                case .gpt2: scanner.endOfGPT2Word(at: start)
                case .smolLM: scanner.endOfSmolLMWord(at: start)
                case .llama3, .smaug: scanner.endOfLlama3Word(at: start, digits: 3)
                case .qwen2: scanner.endOfLlama3Word(at: start, digits: 1)
                }
            words.append(start..<end)
            start = end
        }
        return words
    }
}

private struct WordScanner {
    private enum Class {
        case letter, number, space, other
    }

    private static let contractions = ["s", "t", "re", "ve", "m", "ll", "d"].map { Array($0.unicodeScalars) }

    private let scalars: [Unicode.Scalar]
    private let classes: [Class]
    /// Where the text appears to end.
    private var limit: Int

    init(_ scalars: [Unicode.Scalar]) {
        self.scalars = scalars
        limit = scalars.count
        classes = scalars.map { scalar in
            switch scalar.properties.generalCategory {
            case .uppercaseLetter, .lowercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter: .letter
            case .decimalNumber, .letterNumber, .otherNumber: .number
            default: scalar.properties.isWhitespace ? .space : .other
            }
        }
    }

    /// `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`
    func endOfGPT2Word(at start: Int) -> Int {
        if let end = endOfContraction(at: start, ignoringCase: false) { return end }
        let body = skippingOneSpace(at: start)
        return classes[body] == .space ? endOfSpaces(at: start) : endOfRun(of: classes[body], at: body)
    }

    mutating func endOfSmolLMWord(at start: Int) -> Int {
        if classes[start] == .number { return start + 1 }
        if start == 0 || classes[start - 1] == .number {
            limit = classes[start...].firstIndex(of: .number) ?? classes.count
        }
        return endOfGPT2Word(at: start)
    }

    /// `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
    func endOfLlama3Word(at start: Int, digits: Int) -> Int {
        if let end = endOfContraction(at: start, ignoringCase: true) { return end }
        if classes[start] == .number {
            return (start..<limit).prefix(digits).prefix { classes[$0] == .number }.endIndex
        }
        if !isLineBreak(start) {
            let end = endOfRun(of: .letter, at: start + 1)
            if end > start + 1 || classes[start] == .letter { return end }
        }
        let body = skippingOneSpace(at: start)
        if classes[body] == .other {
            return (endOfRun(of: .other, at: body)..<limit).prefix(while: isLineBreak).endIndex
        }
        let lastBreak = (start..<endOfRun(of: .space, at: start)).last(where: isLineBreak)
        return lastBreak.map { $0 + 1 } ?? endOfSpaces(at: start)
    }

    private func endOfContraction(at start: Int, ignoringCase: Bool) -> Int? {
        guard scalars[start] == "'" else { return nil }
        let rest = scalars[start + 1..<limit]
        let match = Self.contractions.first { letters in
            rest.starts(with: letters) { $0 == $1 || ignoringCase && $0.value == $1.value - 0x20 }
        }
        return match.map { start + 1 + $0.count }
    }

    /// `\s+(?!\S)|\s+`, which leaves the last space to the word that follows.
    private func endOfSpaces(at start: Int) -> Int {
        let end = endOfRun(of: .space, at: start)
        return end < limit && end - start > 1 ? end - 1 : end
    }

    private func endOfRun(of kind: Class, at start: Int) -> Int {
        (start..<limit).prefix { classes[$0] == kind }.endIndex
    }

    private func skippingOneSpace(at start: Int) -> Int {
        scalars[start] == " " && start + 1 < limit ? start + 1 : start
    }

    private func isLineBreak(_ index: Int) -> Bool {
        scalars[index] == "\r" || scalars[index] == "\n"
    }
}
