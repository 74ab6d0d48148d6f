import TenonJSON
import TenonSDK

extension TextFile {
    /// A text of up to this many bytes may be shown in an error.
    private static let longestShown: Int = 1_500

    /// Where some text is. Unless all places are wanted there must be just one, and the error shows text that would do.
    func places(of wanted: String, takingAll: Bool) throws -> [Range<Int>] {
        let sought = normalized(wanted)
        var found = text.occurrences(of: sought, overlapping: !takingAll)
        if found.isEmpty, !wanted.allSatisfy(\.isASCII) { found = equivalents(of: sought) }
        if found.count == 1 || (takingAll && !found.isEmpty) { return found }
        throw ToolFailure("Nothing was changed. " + (found.isEmpty ? absence(of: sought) : excess(of: found)))
    }

    /// A range, widened to the start of its first line and the end of its last.
    func wholeLines(around range: Range<Int>) -> Range<Int> {
        let start = text[..<range.lowerBound].lastIndex(of: 0x0A).map { $0 + 1 } ?? 0
        let isAtLineEnd = text[range].last == 0x0A
        return start..<(isAtLineEnd ? range.upperBound : text[range.upperBound...].firstIndex(of: 0x0A) ?? text.count)
    }

    /// An accent can be written in two ways, which look the same and which Unicode defines as the same.
    private func equivalents(of sought: [UInt8]) -> [Range<Int>] {
        let whole = text[...].text
        func offset(_ index: String.Index) -> Int { whole.utf8.distance(from: whole.startIndex, to: index) }
        return whole.ranges(of: sought[...].text).map { offset($0.lowerBound)..<offset($0.upperBound) }
    }

    private func absence(of sought: [UInt8]) -> String {
        let offsets = text.indices.filter { text[$0] > 0x20 }
        let alike = offsets.map { text[$0] }.occurrences(of: sought.filter { $0 > 0x20 }, overlapping: false)
        if alike.count == 1,
            case let lines = wholeLines(around: offsets[alike[0].lowerBound]..<offsets[alike[0].upperBound - 1] + 1),
            lines.count <= Self.longestShown
        {
            return "\(item.name) does not have that text. With other spacing, it has \(quoted(lines))"
        }
        return "\(item.name) does not have that text. Copy old from the file exactly."
            + (text.count <= Self.longestShown ? " It says:\n\(text[...].text)" : "")
    }

    private func excess(of places: [Range<Int>]) -> String {
        let choices = places.prefix(4).compactMap { place -> String? in
            var range = wholeLines(around: place)
            while range.count <= 300, text.occurrences(of: Array(text[range]), overlapping: true).count > 1 {
                range = wholeLines(
                    around: range.lowerBound > 0
                        ? range.lowerBound - 1..<range.upperBound : 0..<min(range.upperBound + 1, text.count))
            }
            return range.count <= 300 ? "\nFor line \(line(at: place.lowerBound)): \(quoted(range))" : nil
        }
        return
            "\(item.name) has that text \(places.count) times. To replace them all, set all to true. For one, give more text as old."
            + choices.joined()
    }

    private func quoted(_ range: Range<Int>) -> String { JSON.string(text[range].text).text() }
}

extension [UInt8] {
    fileprivate func occurrences(of sought: [UInt8], overlapping: Bool) -> [Range<Int>] {
        guard let first = sought.first else { return [] }
        var (found, start): ([Range<Int>], Int) = ([], 0)
        while let index = self[start...].firstIndex(of: first), index + sought.count <= count {
            let isMatch = self[index...].starts(with: sought)
            if isMatch { found.append(index..<index + sought.count) }
            start = index + (isMatch && !overlapping ? sought.count : 1)
        }
        return found
    }
}
