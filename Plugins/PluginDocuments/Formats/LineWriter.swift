/// Lays out marked-up text as lines, in the same way for every format.
///
/// Nothing that a reader sees apart is joined into one figure: raised text follows a `^`, and struck text is between `~~`.
struct LineWriter {
    struct Style: OptionSet {
        static let raised: Style = Style(rawValue: 1)
        static let lowered: Style = Style(rawValue: 2)
        static let struck: Style = Style(rawValue: 4)

        let rawValue: UInt8
    }

    /// A row of a table is one line up to this many bytes. Beyond them, the table is likely to be a page's layout.
    private static let longestRow: Int = 1_000

    private var lines: [Document.Line] = []
    private var line: [UInt8] = []
    /// What the next text on an empty line starts with.
    private var prefix: String = ""
    private var headingLevel: Int?
    private var style: Style = []
    private var owesSpace: Bool = false
    private var isAtSeam: Bool = false
    /// How many cells each open row has had, from the outermost table inward.
    private var cellCounts: [Int] = []

    /// Adds text, in which any run of white space is one space.
    mutating func write(_ text: String, style: Style = []) {
        for byte in text.utf8 {
            if byte <= 0x20 { owesSpace = true } else { put(byte, style: style) }
        }
    }

    /// Adds text with its indentation and its line breaks.
    mutating func writeVerbatim(_ text: String, style: Style = []) {
        for byte in text.utf8 {
            if byte == 0x0A { endLine(evenIfEmpty: true) } else { put(byte, style: style) }
        }
    }

    /// Marks the edge of something that may be set apart, so that digits on its two sides are not joined.
    mutating func markSeam() { isAtSeam = true }

    mutating func startHeading(level: Int) {
        endParagraph()
        guard line.isEmpty else { return }
        let level = min(max(level, 1), 6)
        (prefix, headingLevel) = (String(repeating: "#", count: level) + " ", level)
    }

    /// Starts an item of a list. `depth` is 0 for the outermost.
    mutating func startItem(_ marker: String = "-", depth: Int) {
        endParagraph()
        guard line.isEmpty, headingLevel == nil else { return }
        prefix = String(repeating: "  ", count: min(max(depth, 0), 8)) + marker + " "
    }

    /// Ends a heading or an item, whose marker must not go to the next paragraph if it had no text.
    mutating func endMarkedParagraph() {
        endParagraph()
        (prefix, headingLevel) = ("", nil)
    }

    mutating func endParagraph() {
        if cellCounts.isEmpty || line.count > Self.longestRow || headingLevel != nil {
            endLine()
        } else {
            owesSpace = true
        }
    }

    mutating func startRow() {
        endLine()
        cellCounts.append(0)
    }

    /// Starts a cell. One that spans several columns is followed by empty ones, so that the rest stay in place.
    mutating func startCell() {
        guard let count = cellCounts.popLast() else { return }
        cellCounts.append(count + 1)
        owesSpace = true
        if count > 0 { write("| ") }
    }

    mutating func endRow() {
        _ = cellCounts.popLast()
        if line.allSatisfy(" |".utf8.contains) { line = [] }
        endLine()
    }

    mutating func endLine(evenIfEmpty: Bool = false) {
        guard !line.isEmpty || evenIfEmpty else { return }
        if style.contains(.struck) { line += "~~".utf8 }
        lines.append(Document.Line(String(decoding: line, as: UTF8.self), headingLevel: headingLevel))
        (line, prefix, headingLevel, style) = ([], "", nil, [])
    }

    mutating func finish() -> [Document.Line] {
        endLine()
        return lines
    }

    private mutating func put(_ byte: UInt8, style next: Style) {
        let (ended, begun) = (style.subtracting(next), next.subtracting(style))
        if ended.contains(.struck) { line += "~~".utf8 }
        let joinsDigits = line.last.map(Self.isDigit) == true && Self.isDigit(byte)
        if line.isEmpty {
            line += prefix.utf8
        } else if owesSpace || (joinsDigits && begun.isEmpty && (isAtSeam || !ended.isEmpty)) {
            line.append(0x20)
        } else if begun.contains(.raised), !Unicode.Scalar(byte).properties.isLowercase || byte > 0x7F {
            // The ending of an ordinal needs no mark.
            line += "^".utf8
        } else if begun.contains(.lowered), joinsDigits {
            line += "_".utf8
        }
        if begun.contains(.struck) { line += "~~".utf8 }
        line.append(byte)
        (style, owesSpace, isAtSeam) = (next, false, false)
    }

    private static func isDigit(_ byte: UInt8) -> Bool { (0x30...0x39).contains(byte) }
}
