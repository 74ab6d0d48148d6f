import TenonJSON

/// The words and numbers in a text, by which a value that was taken from it is told from one that was made up.
struct Evidence {
    private let words: Set<String>
    /// Only significant digits count, so that 5% bears out 0.05.
    private let numbers: Set<String>

    init(_ text: String) {
        words = Set(WordIndex.stems(of: text))
        let runs = text.split { !$0.isNumber && $0 != "." && $0 != "," }
        numbers = Set(runs.flatMap { [$0] + $0.split { !$0.isNumber } }.map(Self.significantDigits))
    }

    /// Whether a value has a word or number from the text, and no number from elsewhere.
    ///
    /// Small numbers are excused beside others, since they may stand for a month or a word. A value without words or
    /// numbers, such as `true`, is a choice that no text could bear out, and passes.
    func supports(_ value: JSON) -> Bool {
        let (ownWords, ownNumbers) = Self.parts(of: value)
        guard ownNumbers.contains(where: has(number:)) || !ownWords.isDisjoint(with: words) else {
            return ownWords.isEmpty && ownNumbers.isEmpty
        }
        return !lacksFigure(of: value)
    }

    /// Whether a value has a number from elsewhere that is too large to stand for a month or a word.
    func lacksFigure(of value: JSON) -> Bool {
        Self.parts(of: value).numbers.contains { !has(number: $0) && Int($0) ?? .max > 12 }
    }

    /// Whether every word and number of a value is in the text.
    func contains(_ value: JSON) -> Bool {
        let (ownWords, ownNumbers) = Self.parts(of: value)
        return ownWords.isSubset(of: words) && ownNumbers.allSatisfy(has(number:))
    }

    /// Whether a value has a word or number from this text that is not in another.
    func contributes(to value: JSON, beyond other: Evidence) -> Bool {
        let (ownWords, ownNumbers) = Self.parts(of: value)
        return !ownWords.intersection(words).isSubset(of: other.words)
            || ownNumbers.contains { has(number: $0) && !other.has(number: $0) }
    }

    /// Whether the text has a word of a tool's name, or a long one of its description.
    func mentions(_ tool: OfferedTool) -> Bool {
        WordIndex.stems(of: tool.name).contains { $0.count > 2 && words.contains($0) }
            || WordIndex.stems(of: tool.description).contains { $0.count > 4 && words.contains($0) }
    }

    private func has(number: Substring) -> Bool { numbers.contains(Self.significantDigits(number)) }

    private static func parts(of value: JSON) -> (words: Set<String>, numbers: [Substring]) {
        func text(of value: JSON) -> String {
            (value.array ?? value.object?.values)?.map(text).joined(separator: " ") ?? value.string
                ?? value.number?.description ?? ""
        }
        let text = text(of: value)
        let numbers = text.split { !$0.isNumber && $0 != "." }
        return (Set(WordIndex.stems(of: text)), numbers.filter { !significantDigits($0).isEmpty })
    }

    private static func significantDigits(_ number: Substring) -> String {
        number.filter(\.isNumber).split(separator: "0", omittingEmptySubsequences: false).drop(while: \.isEmpty)
            .reversed().drop(while: \.isEmpty).reversed().joined(separator: "0")
    }
}

extension String {
    /// Whether a text has this as it stands, in any case.
    func isQuoted(in text: String) -> Bool { isEmpty || text.lowercased().contains(lowercased()) }
}
