import Glibc

/// What is searched for: a few words, a question, or several messages.
struct Query {
    /// In characters. Of a longer query, the start and the end count.
    static let longest: Int = 2_000

    let text: String
    let isShortened: Bool
    /// Any file that it names is in here, however long it is.
    private let whole: String
    private let lowercased: String

    init(_ query: String) {
        whole = query.composed
        lowercased = whole.lowercased()
        isShortened = whole.count > Self.longest
        // No word is cut in two, unless there are no spaces.
        let (start, end) = (whole.prefix(Self.longest / 2), whole.suffix(Self.longest / 2))
        let head = start[..<(start.lastIndex(where: \.isWhitespace) ?? start.endIndex)]
        let tail = end[(end.firstIndex(where: \.isWhitespace) ?? end.startIndex)...]
        text = isShortened ? "\(head)\n\(tail)" : whole
    }

    /// The text and, if it has several, each of its sentences, since one of them may be all that matters.
    var readings: [String] {
        let parts = Sentences.all(in: text.replacing(": ", with: ":\n"))
        return [text] + (parts.count > 1 ? parts.suffix(16) : [])
    }

    /// The files that it names by their path or its last steps. Of those of one name, only the ones named most fully.
    func namedFiles(among names: [String]) -> [String] {
        let named: [(name: String, last: String, steps: Int)] = names.compactMap { name in
            let steps = Root.steps(of: name.composed)
            guard let last = steps.last, mentions(fileName: last) else { return nil }
            let count = (1...steps.count).last { mentions(steps.suffix($0).joined(separator: "/")) }
            return (name, last.lowercased(), count ?? 1)
        }
        let fullest = Dictionary(named.map { ($0.last, $0.steps) }, uniquingKeysWith: max)
        return named.filter { $0.steps == fullest[$0.last] }.map(\.name)
    }

    /// A name with no extension may be any word, so it counts only with its capitals, as in Makefile, or alone.
    private func mentions(fileName name: String) -> Bool {
        mentions(name)
            && (name.contains(".") || name == whole || mentions("/" + name, isWholeWord: false)
                || (name != name.lowercased() && whole.contains(name)))
    }

    private func mentions(_ path: String, isWholeWord: Bool = true) -> Bool {
        let wanted = path.lowercased()
        guard strstr(lowercased, wanted) != nil else { return false }
        func joins(_ character: Character?) -> Bool {
            guard let character, character.unicodeScalars.first?.isWrittenWithoutSpaces == false else { return false }
            return character.isLetter || character.isNumber || character == "_" || character == "-"
        }
        return lowercased.ranges(of: wanted).contains { range in
            let after = lowercased[range.upperBound...]
            return !(isWholeWord && joins(lowercased[..<range.lowerBound].last))
                && !joins(after.first == "." ? after.dropFirst().first : after.first)
        }
    }
}
