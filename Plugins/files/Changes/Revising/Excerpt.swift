import Glibc
import TenonSDK

/// The lines of a file that the model is to write anew. They neither start nor end with an empty one.
struct Excerpt {
    /// In bytes: a file that is rewritten whole, a part of a longer one, and a single line.
    private static let longestWhole: Int = 2_500
    private static let longestPart: Int = 1_200
    private static let longestLine: Int = 4_000
    /// How many lines a part has on each side of its best one, and how far apart the words of a request may be.
    private static let reach: Int = 12
    private static let mostCandidates: Int = 3
    /// Shorter words turn up in one place by chance.
    private static let shortestName: Int = 6

    /// Counted from 0.
    let lines: Range<Int>
    /// In the file's text, without the last line's end.
    let range: Range<Int>
    let text: String
    /// The earlier lines that say where these are: a table's headings, or the keys and blocks that they are indented under.
    let setting: String
    let isWhole: Bool
    let isEnd: Bool

    /// A line for each bracket that the setting leaves open.
    var closers: String {
        setting.split(separator: "\n").reversed().compactMap { ["[": "\n]", "{": "\n}"][$0.suffix(1)] }.joined()
    }

    var place: String { "\(lines.lowerBound + 1) to \(lines.upperBound)" }

    /// The whole of a short file. Of a long one, the parts that match a request best, and perhaps its end, where things are added.
    static func candidates(in file: TextFile, for requests: [String]) throws -> [Excerpt] {
        let lines = file.text.lines
        guard file.text.count > longestWhole else { return [Excerpt(lines.indices, of: lines, in: file)] }
        let scores = scores(of: lines, for: requests.map(words))
        let best = scores.max() ?? 0
        var anchors: [Int] = []
        var spans: [Range<Int>] = []
        for line in scores.indices.filter({ scores[$0] > 0 && scores[$0] >= 0.8 * best }).sorted(by: {
            scores[$0] > scores[$1]
        })
        where spans.count < mostCandidates && !spans.contains(where: { $0.contains(line) }) {
            anchors.append(line)
            spans.append(span(around: line, in: lines))
        }
        // Offered the end beside the thing that a request names, a small model often writes that thing again there.
        if !spans.contains(where: { $0.upperBound == lines.count }),
            !names(requests.joined(separator: " "), oneOf: spans, in: lines)
        {
            spans.append(span(around: lines.count - 1, in: lines))
        }
        if anchors.isEmpty, spans[0].lowerBound > 0 { spans.insert(span(around: 0, in: lines), at: 0) }
        let parts = spans.map { Excerpt($0, of: lines, in: file) }
        guard parts[0].range.count <= longestLine else {
            throw ToolFailure(
                "Nothing was changed, as the lines of \(file.item.name) are too long to rewrite. Use edit_file.")
        }
        return parts.filter { $0.range.count <= longestLine }
    }

    /// Whole names such as `max_retries`, and the words within them, in lower case.
    static func words(in text: String) -> Set<String> {
        let names = text.lowercased().split { !$0.isLetter && !$0.isNumber && $0 != "_" && $0 != "-" }
        return Set((names + names.flatMap { $0.split { $0 == "_" || $0 == "-" } }).map(String.init))
            .filter { $0.contains { $0 != "-" } }
    }

    private init(_ span: Range<Int>, of all: [ArraySlice<UInt8>], in file: TextFile) {
        let filled = span.filter { all[$0].indentation != nil }
        let first = filled.first ?? span.lowerBound
        lines = first..<(filled.last.map { $0 + 1 } ?? first)
        let start = all.dropFirst(first).first?.startIndex ?? 0
        range = start..<(filled.last.map { all[$0].endIndex - (all[$0].last == 0x0A ? 1 : 0) } ?? start)
        text = file.text[range].text
        (isWhole, isEnd) = (span == all.indices, span.upperBound == all.count)
        let earlier = isWhole ? [] : file.item.isDelimited ? (first > 0 ? [0] : []) : Self.parents(of: first, in: all)
        setting = earlier.map { all[$0].prefix(200).prefix { $0 != 0x0A }.text }.joined(separator: "\n")
    }

    /// A line scores by the request's words on it and, for less, just above it or below it. Rare words count for more.
    private static func scores(of lines: [ArraySlice<UInt8>], for requests: [Set<String>]) -> [Double] {
        let sought = requests.reduce(into: Set<String>()) { $0.formUnion($1) }
        var places: [String: [Int]] = [:]
        for (number, line) in lines.enumerated() {
            for word in words(in: line.prefix(longestLine).text).intersection(sought) {
                places[word, default: []].append(number)
            }
        }
        var scores = [Double](repeating: 0, count: lines.count)
        for (word, found) in places.sorted(by: { $0.key < $1.key }) {
            // The user's message may be about other files too.
            let weight = log(Double(lines.count + 1) / Double(found.count)) * (requests[0].contains(word) ? 1 : 0.5)
            var shares = [Double](repeating: 0, count: lines.count)
            for place in found {
                for line in max(place - 3, 0)..<min(place + reach + 1, lines.count) {
                    shares[line] = max(shares[line], line == place ? 1 : 0.6 - 0.02 * Double(abs(line - place)))
                }
            }
            for line in scores.indices { scores[line] += weight * shares[line] }
        }
        return scores
    }

    /// Whether a request has a long word that is in these spans, and nowhere else.
    private static func names(_ request: String, oneOf spans: [Range<Int>], in lines: [ArraySlice<UInt8>]) -> Bool {
        let sought = words(in: request).filter { $0.count >= shortestName }
        var (inside, outside): (Set<String>, Set<String>) = ([], [])
        for (number, line) in lines.enumerated() {
            let found = words(in: line.prefix(longestLine).text).intersection(sought)
            if spans.contains(where: { $0.contains(number) }) {
                inside.formUnion(found)
            } else {
                outside.formUnion(found)
            }
        }
        return !inside.isSubset(of: outside)
    }

    /// The lines around one, drawn in to the outermost starts of blocks, so that few blocks are cut in two.
    private static func span(around anchor: Int, in lines: [ArraySlice<UInt8>]) -> Range<Int> {
        var (start, end) = (anchor, anchor + 1)
        func fits(_ start: Int, _ end: Int) -> Bool {
            start >= 0 && end <= lines.count && lines[end - 1].endIndex - lines[start].startIndex <= longestPart
        }
        for _ in 0..<reach {
            if fits(start, end + 1) { end += 1 }
            if fits(start - 1, end) { start -= 1 }
        }
        /// Lower for a better place to cut before a line: less indented, or after an empty one.
        func cost(_ line: Int) -> Int {
            guard line > 0, line < lines.count else { return -1 }
            guard let depth = lines[line].indentation, !"}])".utf8.contains(lines[line].dropFirst(depth).first ?? 0)
            else { return .max }
            return 2 * depth + (lines[line - 1].indentation == nil ? 0 : 1)
        }
        let first = (start...anchor).min { cost($0) < cost($1) } ?? start
        let last = (min(anchor + 4, end)...end).reversed().min { cost($0) < cost($1) } ?? end
        return first..<last
    }

    private static func parents(of line: Int, in lines: [ArraySlice<UInt8>]) -> [Int] {
        var depth = lines.dropFirst(line).first?.indentation ?? 0
        var found: [Int] = []
        for earlier in (0..<line).reversed() where depth > 0 && lines[earlier].indentation ?? depth < depth {
            depth = lines[earlier].indentation ?? 0
            found.insert(earlier, at: 0)
        }
        return found.suffix(6)
    }
}

extension ArraySlice<UInt8> {
    /// Nil for an empty line.
    fileprivate var indentation: Int? { firstIndex { $0 > 0x20 }.map { $0 - startIndex } }
}
