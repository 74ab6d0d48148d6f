import PluginDocuments

/// A part of a file that is found and shown as a whole.
struct Passage {
    enum Kind: Int {
        case text
        /// The card of a long table.
        case card
        /// Why the file cannot be read. Only the file's name finds it.
        case failure
    }

    var kind: Kind = .text
    var line: Int = 1
    var page: Int?
    /// Those that it stands under, the outermost first.
    var headings: [String] = []
    let text: String
    /// What else finds it, though it is never shown: the cells of a table.
    var hiddenText: String?
}

extension Passage {
    /// In bytes. Text up to this length stays together, and is otherwise cut between paragraphs.
    private static let usual: Int = 600
    /// A longer paragraph is cut too.
    private static let longest: Int = 1_000
    /// Less than this stays with what follows, as a title does.
    private static let shortest: Int = 80

    /// Cuts a document at its pages, its headings and its paragraphs. A short one stays whole.
    static func all(in document: Document) -> [Passage] {
        let lines = document.lines
        let isShort = lines.reduce(0) { $0 + $1.text.utf8.count + 1 } <= usual
        var passages: [Passage] = []
        var open: [(level: Int, text: String)] = []
        var (start, section, hasBody) = (0, [UInt8](), false)
        func endSection(before index: Int) {
            passages += cut(section, fromLine: start + 1).map { line, text in
                Passage(line: line, page: lines[start].page, headings: open.map(\.text), text: text)
            }
            (start, section, hasBody) = (index, [], false)
        }
        for (index, line) in lines.enumerated() {
            if line.page != lines[start].page || (line.headingLevel != nil && hasBody && !isShort) {
                endSection(before: index)
            }
            if let level = line.headingLevel, !hasBody {
                open = open.filter { $0.level < level } + [(level, String(line.text.dropFirst(level + 1).prefix(100)))]
            } else if !line.text.utf8.allSatisfy(\.isSpace) {
                hasBody = true
            }
            section += line.text.utf8
            section.append(.newline)
        }
        endSection(before: lines.count)
        return passages
    }

    private static func cut(_ section: [UInt8], fromLine first: Int) -> [(line: Int, text: String)] {
        var parts: [(line: Int, text: String)] = []
        var (rest, line) = (section[...], first)
        while let visible = rest.firstIndex(where: { !$0.isSpace }) {
            // A line keeps its indentation, and the rest of one that was cut has none.
            let indented = rest[..<visible].lastIndex(of: .newline).map { $0 + 1 }
            let start = max(indented ?? (parts.isEmpty ? 0 : visible), visible - shortest)
            let end = end(ofFirstIn: rest[start...])
            line += rest[..<start].count { $0 == .newline }
            let part = rest[start...(rest[..<end].lastIndex { !$0.isSpace } ?? visible)]
            parts.append((line, String(decoding: part, as: UTF8.self)))
            line += part.count { $0 == .newline }
            rest = rest[part.endIndex...]
        }
        return parts
    }

    private static func end(ofFirstIn text: ArraySlice<UInt8>) -> Int {
        guard text.count > usual else { return text.endIndex }
        let start = text.startIndex
        func endsParagraph(_ index: Int) -> Bool {
            text[index] == .newline
                && text[(index + 1)...].first { $0 == .newline || !$0.isSpace } ?? .newline == .newline
        }
        if let end = (start + shortest..<start + usual).last(where: endsParagraph) { return end }
        let length =
            (text.prefix(3 * longest).indices.dropFirst(usual).first(where: endsParagraph) ?? text.endIndex) - start
        guard length > longest else { return start + length }

        // The parts of a long paragraph are about equal, and end at the strongest break that is near.
        let target = start + length / ((length + longest - 1) / longest)
        let near = start + (target - start) / 2..<start + longest
        let breaks: [(Int) -> Bool] = [
            { Sentences.ends(before: $0, in: text) }, { text[$0].isSpace }, { !UTF8.isContinuation(text[$0]) },
        ]
        for isBreak in breaks {
            let sides = [
                (near.lowerBound..<target).last(where: isBreak), (target..<near.upperBound).first(where: isBreak),
            ]
            if let end = sides.compactMap(\.self).min(by: { abs($0 - target) < abs($1 - target) }) { return end }
        }
        return target
    }
}
