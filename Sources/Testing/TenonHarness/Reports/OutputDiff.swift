import TenonJSON

/// How an output differs from the one expected, line by line.
struct OutputDiff: CustomStringConvertible {
    /// A lone line of up to this many characters is as easily compared in a sentence.
    private static let shortLine: Int = 60
    private static let mostLinesCompared: Int = 2000
    private static let mostLinesShown: Int = 40

    private let expected: [String]
    private let actual: [String]

    init?(expected: JSON, actual: String) {
        // JSON is laid out, so that each member has a line.
        let texts = [expected.string ?? expected.description, actual]
        let laidOut = texts.compactMap { try? JSON(parsing: $0).text(.indented(2)) }
        guard texts[0] != texts[1], texts.contains(where: { $0.count > Self.shortLine || $0.utf8.contains(0x0A) })
        else { return nil }
        let lines = (laidOut.count == 2 && laidOut[0] != laidOut[1] ? laidOut : texts).map { text in
            text.utf8.split(separator: 0x0A, omittingEmptySubsequences: false).map {
                String(decoding: $0, as: UTF8.self)
            }
        }
        let skipped = max(zip(lines[0], lines[1]).prefix(while: ==).count - 1, 0)
        self.expected = Array(lines[0].dropFirst(skipped).prefix(Self.mostLinesCompared))
        self.actual = Array(lines[1].dropFirst(skipped).prefix(Self.mostLinesCompared))
    }

    /// `-` marks what was expected, and `+` what came. Of the lines that agree, only their neighbours are shown.
    var description: String {
        var removed: Set<Int> = []
        var inserted: Set<Int> = []
        for change in actual.difference(from: expected) {
            switch change {
            case .remove(let offset, _, _): removed.insert(offset)
            case .insert(let offset, _, _): inserted.insert(offset)
            }
        }
        var lines: [(mark: Character, text: String)] = []
        var (old, new) = (0, 0)
        while old < expected.count || new < actual.count {
            let mark: Character = removed.contains(old) ? "-" : inserted.contains(new) ? "+" : " "
            lines.append((mark, mark == "-" ? expected[old] : actual[new]))
            if mark != "+" { old += 1 }
            if mark != "-" { new += 1 }
        }
        let shown = lines.indices.filter { index in
            lines[max(index - 1, 0)...min(index + 1, lines.count - 1)].contains { $0.mark != " " }
        }
        let rest = shown.count > Self.mostLinesShown ? ["  … and more"] : []
        return (shown.prefix(Self.mostLinesShown).map { "\(lines[$0].mark) \(lines[$0].text.shortened())" } + rest)
            .joined(separator: "\n")
    }
}
