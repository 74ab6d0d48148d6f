import PluginSQL
import TenonSDK

/// The UTF-8 of one cell, without spaces around it.
typealias Cell = ArraySlice<UInt8>

/// The cells of a sheet as they were saved, less the rows that hold nothing. All of their text is in one buffer.
struct Grid {
    struct Row {
        /// Where it starts in the file, or its number in the workbook.
        let line: Int32
        fileprivate let cells: Range<Int32>
        let followsGap: Bool

        var width: Int { cells.count }
    }

    private static let maximumColumns: Int = 2_000
    private static let maximumCells: Int = 20_000_000

    /// What errors call the sheet.
    let name: String
    /// Nil for a sheet of a workbook.
    let separator: UInt8?
    private(set) var rows: [Row] = []
    /// The columns in which a workbook stores fractions as numbers, so that their point is a decimal one for certain.
    var fractionColumns: Set<Int> = []
    var notes: [String] = []

    private var bytes: [UInt8]
    private var cells: [Range<Int32>] = []
    private var rowStart: Int = 0
    private var isAfterGap: Bool = false

    /// `text` is what cells can be taken from without a copy.
    init(name: String, separator: UInt8? = nil, text: [UInt8] = []) {
        self.name = name
        self.separator = separator
        bytes = text
    }

    /// About how many bytes it takes to show.
    var size: Int { bytes.count + 3 * cells.count }

    /// How many cells the unfinished row has.
    var openWidth: Int { cells.count - rowStart }

    subscript(row: Int, column: Int) -> Cell {
        let range = rows[row].cells
        guard column < range.count else { return [] }
        let cell = cells[Int(range.lowerBound) + column]
        return bytes[Int(cell.lowerBound)..<Int(cell.upperBound)]
    }

    func cells(at row: Int) -> [Cell] { (0..<rows[row].width).map { self[row, $0] } }

    func line(at row: Int) -> String {
        let cells = cells(at: row)
        return cells[...(cells.lastIndex { !$0.isEmpty } ?? 0)].map { Value.text($0.text).shown(length: .max) }
            .joined(separator: " | ")
    }

    /// Where a row is, as in "line 7".
    func place(of row: Int) -> String { "\(separator == nil ? "row" : "line") \(rows[row].line)" }

    /// Adds a cell that is part of the text.
    mutating func addCell(at range: Range<Int>) throws {
        guard openWidth < Self.maximumColumns, cells.count < Self.maximumCells, range.upperBound < 512 << 20 else {
            throw ToolFailure(
                "\(name) is over the limit of \(Self.maximumColumns) columns, 20 million cells or 512 MB of text.")
        }
        var (start, end) = (range.lowerBound, range.upperBound)
        while start < end, bytes[start] <= 0x20 { start += 1 }
        while start < end, bytes[end - 1] <= 0x20 { end -= 1 }
        cells.append(Int32(start)..<Int32(end))
    }

    mutating func addCell(_ text: some Sequence<UInt8>) throws {
        let start = bytes.count
        bytes += text
        try addCell(at: start..<bytes.count)
    }

    mutating func endRow(line: Int) {
        let isEmpty = cells[rowStart...].allSatisfy(\.isEmpty)
        if isEmpty {
            cells.removeLast(openWidth)
        } else {
            let range = Int32(rowStart)..<Int32(cells.count)
            rows.append(Row(line: Int32(clamping: line), cells: range, followsGap: isAfterGap))
        }
        (rowStart, isAfterGap) = (cells.count, isEmpty)
    }
}

extension Cell {
    var text: String { String(decoding: self, as: UTF8.self) }
}

extension UInt8 {
    var isDigit: Bool { self &- 0x30 < 10 }
    var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
}
