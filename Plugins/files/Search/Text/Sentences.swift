/// Finds where sentences end, by punctuation and layout alone. An item of a list counts as one.
enum Sentences {
    /// A line of fewer bytes did not end for want of room.
    private static let shortestWrappedLine: Int = 50
    /// The full stops, question marks and exclamation marks that no space need follow.
    private static let closedStops: [[UInt8]] = ["。", "？", "！", "।"].map { Array($0.utf8) }

    static func all(in text: String) -> [String] {
        let bytes = Array(text.utf8)[...]
        let bounds = [0] + bytes.indices.dropFirst().filter { ends(before: $0, in: bytes) } + [bytes.count]
        return zip(bounds, bounds.dropFirst())
            .map { Array(bytes[$0..<$1].split(whereSeparator: \.isSpace).joined(separator: " ".utf8)) }
            .map { String(decoding: $0, as: UTF8.self) }
            .filter { $0.contains { $0.isLetter || $0.isNumber } }
    }

    /// Whether a sentence ends just before `index`, which is not the first.
    static func ends(before index: Int, in text: ArraySlice<UInt8>) -> Bool {
        let byte = text[index]
        guard byte.isSpace else {
            return text[index - 1] >= 0x80 && closedStops.contains { text[..<index].suffix(3).elementsEqual($0) }
        }
        let goesOn = text.dropFirst(index + 1 - text.startIndex).first.map { (0x61...0x7A).contains($0) } ?? false
        if byte == .newline {
            let line = text[..<index].suffix(shortestWrappedLine)
            return !goesOn || line.count < shortestWrappedLine || line.contains(.newline)
        }
        // A stop after one or two characters belongs to an initial, an abbreviation or the number of an item.
        let word = text[..<index].suffix(4)
        return !goesOn && ".!?".utf8.contains(text[index - 1]) && word.count == 4
            && !word.dropLast().contains { $0.isSpace || $0 == UInt8(ascii: ".") }
    }
}

extension UInt8 {
    static let newline: UInt8 = 0x0A

    var isSpace: Bool { self == 0x20 || (0x09...0x0D).contains(self) }
}
