import TenonSupport

/// What an answer must and must not mention. Phrases match whole words in any case, and numbers match by value.
struct AnswerExpectation: Sendable, CustomStringConvertible {
    /// One phrase of each list must be there.
    private let mentions: [[String]]
    private let excludes: [String]

    init?(mentions: JSONReader?, excludes: JSONReader?) throws(TenonError) {
        guard mentions != nil || excludes != nil else { return nil }
        self.mentions = try mentions?.oneOrMore().map(Self.phrases) ?? []
        self.excludes = try excludes.map(Self.phrases) ?? []
    }

    var description: String {
        "an answer "
            + (mentions.map { "with \(Self.list($0))" } + excludes.map { "without '\($0)'" }).joined(separator: ", ")
    }

    func faults(in answer: String) -> [String] {
        let words = Self.words(in: answer)
        func isMentioned(_ phrase: String) -> Bool { words.firstRange(of: Self.words(in: phrase)) != nil }
        return mentions.filter { !$0.contains(where: isMentioned) }.map { "the answer lacks \(Self.list($0))" }
            + excludes.filter(isMentioned).map { "the answer mentions '\($0)'" }
    }

    private static func phrases(_ written: JSONReader) throws(TenonError) -> [String] {
        try written.oneOrMore().map { phrase throws(TenonError) in
            guard !words(in: try phrase.label()).isEmpty else { throw phrase.fault("must hold a word or a number.") }
            return try phrase.label()
        }
    }

    private static func list(_ phrases: [String]) -> String { phrases.map { "'\($0)'" }.joined(separator: " or ") }

    /// Runs of letters, and numbers in one spelling. Scripts that are written without spaces go by character.
    private static func words(in text: String) -> [String] {
        let text = text.lowercased()
        let word =
            /(-?)([0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.([0-9]+))?|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}--\p{Han}--\p{Hiragana}--\p{Katakana}--\p{Thai}]+/
        return text.matches(of: word).map { match in
            guard let whole = match.2 else { return String(match.0) }
            // A dash that joins two things, as in a date, is no minus sign.
            let isJoined = text[..<match.range.lowerBound].last.map { $0.isLetter || $0.isNumber } ?? false
            let fraction = String((match.3 ?? "").reversed().drop { $0 == "0" }.reversed())
            return "\(isJoined ? "" : match.1 ?? "")\(whole.filter { $0 != "," }.drop { $0 == "0" }).\(fraction)"
        }
    }
}
