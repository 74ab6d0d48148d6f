import Glibc

/// Scores documents by the words that they share with a question, by Okapi BM25.
struct WordIndex {
    private static let saturation: Double = 1.2
    private static let lengthWeight: Double = 0.75
    /// Words are compared by this many letters, which does for "calculate" and "calculation" in most languages.
    private static let stemLength: Int = 4

    private let counts: [[String: Int]]
    private let lengths: [Double]

    init(_ documents: [String]) {
        let words = documents.map(Self.stems)
        counts = words.map { Dictionary($0.map { ($0, 1) }, uniquingKeysWith: +) }
        lengths = words.map { Double($0.count) }
    }

    /// Each document's score, which is zero if it shares no word.
    func scores(for question: String) -> [Double] {
        let meanLength: Double = max(lengths.reduce(0, +) / Double(max(lengths.count, 1)), 1)
        var scores = [Double](repeating: 0, count: counts.count)
        for word in Set(Self.stems(of: question)).sorted() {
            let holders: [Int] = counts.indices.filter { counts[$0][word] != nil }
            let rarity = log(1 + (Double(counts.count - holders.count) + 0.5) / (Double(holders.count) + 0.5))
            for index in holders {
                let count = Double(counts[index][word, default: 0])
                let length: Double = 1 - Self.lengthWeight + Self.lengthWeight * lengths[index] / meanLength
                scores[index] += rarity * count / (count + Self.saturation * length)
            }
        }
        return scores
    }

    /// Splits at anything but a letter, and between the parts of a camel-case name.
    private static func stems(of text: String) -> [String] {
        var words: [String] = [""]
        var wasLowercase = false
        for character in text {
            if !character.isLetter || (wasLowercase && character.isUppercase) { words.append("") }
            if character.isLetter { words[words.count - 1] += character.lowercased() }
            wasLowercase = character.isLowercase
        }
        return words.filter { $0.count > 1 }.map { String($0.prefix(stemLength)) }
    }
}
