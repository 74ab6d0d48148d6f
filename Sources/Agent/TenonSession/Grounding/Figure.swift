import Glibc

/// A word with a digit in it, or a written date: a number, a date or a code that an answer must not make up.
struct Figure {
    /// One way to read a number. `1,234` has two.
    struct Amount: Hashable {
        let value: Double
        /// How far from it a number may be that was rounded to it.
        let tolerance: Double
    }

    private static let joiners: Set<Character> = [".", ",", ":", "-", "/", "'", "\u{A0}", "\u{202F}"]
    private static let scales: [String: Double] = ["k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9]

    /// As it was written.
    let text: String
    /// The days that it may stand for, if it is a date.
    var days: [CalendarDay] = []
    /// What it may amount to, if it is a number.
    var amounts: [Amount] = []

    /// The figures of a text, in order.
    static func all(in text: String) -> [Figure] {
        text.split(whereSeparator: \.isNewline).flatMap { line in
            var words = words(of: line)[...]
            var figures: [Figure] = []
            while let word = words.first {
                if let (day, count) = CalendarDay.written(atStartOf: words) {
                    figures.append(
                        Figure(
                            text: String(line[word.startIndex..<words[words.startIndex + count - 1].endIndex]),
                            days: [day]))
                    words.removeFirst(count)
                    continue
                }
                words.removeFirst()
                if word.contains(where: \.isDigit) { figures.append(Figure(word, before: words.first ?? "")) }
            }
            return figures
        }
    }

    /// The numbers that it is made of, as `9` and `40` in `9:40`, or the cells of a row of a CSV file.
    var parts: [Figure] {
        text.split { !$0.isDigit && $0 != "." }.filter { $0.contains(where: \.isDigit) }.map { Figure($0, before: "") }
    }

    /// Runs of letters and digits, which punctuation between two of them does not end.
    private static func words(of line: Substring) -> [Substring] {
        var words: [Substring] = []
        var rest = line
        while let start = rest.firstIndex(where: \.isWordPart) {
            rest = rest[start...].drop(while: \.isWordPart)
            while let mark = rest.first, case let next = rest.dropFirst().prefix(while: \.isWordPart), !next.isEmpty {
                let word = line[start..<rest.startIndex]
                let groupsDigits =
                    mark == " " && word.allSatisfy { $0.isDigit || $0 == " " }
                    && word.prefix(while: \.isDigit).count <= 3 && next.count == 3 && next.allSatisfy(\.isDigit)
                guard joiners.contains(mark) || groupsDigits else { break }
                rest = rest[next.endIndex...]
            }
            words.append(line[start..<rest.startIndex])
        }
        return words
    }
}

extension Figure {
    /// Reads a word as a date in digits, or as a number with any unit after it. Anything else is a code.
    fileprivate init(_ word: Substring, before next: Substring) {
        self.init(text: String(word), days: CalendarDay.numeric(in: word))
        let number = word.prefix { $0.isDigit || ".,' \u{A0}\u{202F}".contains($0) }
        let unit = word[number.endIndex...].lowercased()
        guard days.isEmpty, !number.isEmpty, !unit.contains(where: \.isDigit) else { return }
        let plain = [".", ","].compactMap { Amount(number, point: $0) }
        let scale = Self.scales[unit.isEmpty ? next.lowercased() : unit]
        amounts =
            plain
            + plain.compactMap { amount in
                scale.map { Amount(value: amount.value * $0, tolerance: amount.tolerance * $0) }
            }
    }
}

extension Figure.Amount {
    /// A number that ends in zeros may have been rounded to them, but not by more than this share.
    private static let loosestRounding: Double = 0.03

    fileprivate init?(_ number: Substring, point: Character) {
        let sides = number.split(separator: point)
        let groups = sides.first?.split { !$0.isDigit } ?? []
        let decimals = sides.count == 2 ? sides[1] : ""
        guard sides.count <= 2, groups.dropFirst().allSatisfy({ $0.count == 3 }),
            let value = Double("\(groups.joined()).\(decimals)"), value.isFinite
        else { return nil }
        let zeros = decimals.isEmpty ? groups.joined().reversed().prefix { $0 == "0" }.count : 0
        let rounding = zeros < 2 ? 0 : min(pow(10, Double(zeros)) / 2, value * Self.loosestRounding)
        self.init(value: value, tolerance: max(pow(10, -Double(decimals.count)) * 0.500_001, rounding))
    }
}

extension Character {
    var isDigit: Bool { isASCII && isWholeNumber }

    /// Scripts without case have no spaces either, so their letters stand apart from the digits among them.
    var isWordPart: Bool { isDigit || isCased }
}
