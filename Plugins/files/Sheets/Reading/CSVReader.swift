import TenonSDK

/// Splits text into cells as RFC 4180 does, whatever its separator and its line ends.
struct CSVReader {
    /// A comma loses a tie, as it may be a decimal one.
    private static let separators: [UInt8] = Array("\t;,|".utf8)
    private static let quote: UInt8 = UInt8(ascii: "\"")

    private let text: [UInt8]
    private let separator: UInt8
    private var grid: Grid
    private var position: Int
    private var line: Int = 1

    static func grid(of text: [UInt8], name: String) throws -> Grid {
        let start = text.starts(with: "\u{FEFF}".utf8) ? 3 : 0
        // Excel lets a first line such as sep=; say what the separator is.
        let stated = text[start...].starts(with: "sep=".utf8) ? text.dropFirst(start + 4).first : nil
        let separator = stated ?? separator(of: text, from: start)
        var reader = CSVReader(text, from: start, separator: separator, name: name)
        if stated != nil { reader.skipLine() }
        try reader.read(rowLimit: .max)
        return reader.grid
    }

    private init(_ text: [UInt8], from start: Int, separator: UInt8, name: String) {
        self.text = text
        self.separator = separator
        position = start
        grid = Grid(name: name, separator: separator, text: text)
    }

    /// The separator that gives the most of the first rows one number of cells.
    private static func separator(of text: [UInt8], from start: Int) -> UInt8 {
        let sample = Array(text.prefix(256 << 10))
        let scores = separators.map { separator in
            var reader = CSVReader(sample, from: start, separator: separator, name: "")
            try? reader.read(rowLimit: 100)
            let widths = reader.grid.rows.map(\.width)
            let agreement = Dictionary(grouping: widths.filter { $0 > 1 }, by: \.self).values.map(\.count).max() ?? 0
            return agreement * 4 > widths.count || widths.first ?? 0 > 1 ? agreement : 0
        }
        guard let best = scores.max(), best > 0, let index = scores.firstIndex(of: best) else {
            return UInt8(ascii: ",")
        }
        return separators[index]
    }

    private mutating func read(rowLimit: Int) throws {
        while position < text.count, grid.rows.count < rowLimit {
            // The fence of a Markdown block, around a table that was copied from a chat.
            if text[position] == UInt8(ascii: "`"), text[position...].starts(with: "```".utf8) {
                skipLine()
                continue
            }
            let first = line
            while true {
                if try !readQuotedCell() { try readPlainCell() }
                guard position < text.count, text[position] == separator else { break }
                position += 1
            }
            grid.endRow(line: first)
            skipLine()
        }
    }

    private mutating func readPlainCell() throws {
        var end = position
        while !endsCell(at: end) { end += 1 }
        try grid.addCell(at: position..<end)
        position = end
    }

    /// Reads nothing unless quotes enclose the whole cell. In `"5" nails` they are text.
    private mutating func readQuotedCell() throws -> Bool {
        let opening = skippingSpaces(from: position)
        guard opening < text.count, text[opening] == Self.quote else { return false }
        var (closing, breaks, isVerbatim) = (opening + 1, 0, true)
        while true {
            guard closing < text.count else {
                throw ToolFailure("A quotation mark on line \(line) of \(grid.name) is never closed.")
            }
            let byte = text[closing]
            if byte == Self.quote {
                guard closing + 1 < text.count, text[closing + 1] == Self.quote else { break }
                closing += 1
            }
            if byte == 0x0A { breaks += 1 }
            if byte == Self.quote || byte == 0x0D { isVerbatim = false }
            closing += 1
        }
        let end = skippingSpaces(from: closing + 1)
        guard endsCell(at: end) else { return false }
        if isVerbatim {
            try grid.addCell(at: opening + 1..<closing)
        } else {
            try grid.addCell(unescaped(opening + 1..<closing))
        }
        (position, line) = (end, line + breaks)
        return true
    }

    private func unescaped(_ range: Range<Int>) -> [UInt8] {
        var bytes: [UInt8] = []
        var index = range.lowerBound
        while index < range.upperBound {
            if text[index] == Self.quote || (text[index] == 0x0D && text[index + 1] == 0x0A) { index += 1 }
            bytes.append(text[index])
            index += 1
        }
        return bytes
    }

    private func endsCell(at index: Int) -> Bool {
        index >= text.count || text[index] == separator || text[index] == 0x0A || text[index] == 0x0D
    }

    private func skippingSpaces(from start: Int) -> Int {
        var index = start
        while index < text.count, text[index] == 0x20, separator != 0x20 { index += 1 }
        return index
    }

    private mutating func skipLine() {
        while position < text.count, text[position] != 0x0A, text[position] != 0x0D { position += 1 }
        let isPair = position + 1 < text.count && text[position] == 0x0D && text[position + 1] == 0x0A
        (position, line) = (position + (isPair ? 2 : 1), line + 1)
    }
}
