import PluginDocuments

/// Turns the XML of one sheet into cells. A formula gives the value that was stored with it.
struct WorksheetReader {
    private struct OpenCell {
        var column: Int = 0
        var type: String?
        var style: Int = 0
        var value: String = ""
        var formula: String?
    }

    private(set) var grid: Grid
    private let strings: [String]
    private let formats: [NumberFormat]
    private let startsIn1904: Bool
    private let archive: Archive
    private var row: Int = 0
    private var cell = OpenCell()
    private var inlineText = RichText()
    /// The innermost open element.
    private var element: String = ""

    init(grid: Grid, strings: [String], formats: [NumberFormat], startsIn1904: Bool, archive: Archive) {
        self.grid = grid
        self.strings = strings
        self.formats = formats
        self.startsIn1904 = startsIn1904
        self.archive = archive
    }

    mutating func handle(_ event: XMLReader.Event) throws {
        inlineText.handle(event)
        switch event {
        case .start(let name, let attributes):
            element = name
            start(name, attributes)
        case .text(let text):
            if element == "v" { cell.value += text } else if element == "f" { cell.formula? += text }
        case .end(let name):
            element = ""
            if name == "c" { try endCell() } else if name == "row" { grid.endRow(line: row) }
        }
    }

    private mutating func start(_ name: String, _ attributes: XMLReader.Attributes) {
        switch name {
        case "row":
            let next = attributes["r"].flatMap { Int32($0) }.map(Int.init) ?? row + 1
            if next > row + 1 { grid.endRow(line: row) }
            (row, cell.column) = (next, -1)
        case "c":
            let letters = attributes["r"]?.utf8.prefix(4).prefix(while: \.isLetter)
            cell = OpenCell(
                column: letters.map { $0.reduce(0) { $0 * 26 + Int($1 & 0x1F) } - 1 } ?? cell.column + 1,
                type: attributes["t"], style: attributes["s"].flatMap { Int($0) } ?? 0)
        case "f": cell.formula = "="
        case "mergeCell":
            let rows = Set((attributes["ref"] ?? "").split(separator: ":").map { $0.drop(while: \.isLetter) })
            if rows.count > 1 { note("Where rows are merged, only the first has the value.") }
        default: break
        }
    }

    private mutating func endCell() throws {
        let text = try text()
        guard !text.isEmpty else { return }
        guard cell.column >= grid.openWidth else { throw archive.damage("the cells of row \(row) are out of order") }
        while grid.openWidth < cell.column { try grid.addCell(at: 0..<0) }
        try grid.addCell(text.utf8)
    }

    private mutating func text() throws -> String {
        if let formula = cell.formula, cell.value.isEmpty, cell.type != "str" {
            note("Some formulas have no stored value. Open and save the file in a spreadsheet program.")
            return formula
        }
        switch cell.type {
        case "inlineStr": return inlineText.take()
        case _ where cell.value.isEmpty: return ""
        case "s":
            guard let index = Int(cell.value), strings.indices.contains(index) else {
                throw archive.damage("a cell of row \(row) refers to text that is missing")
            }
            return strings[index]
        case "b": return cell.value == "0" ? "FALSE" : "TRUE"
        case nil, "n":
            guard let number = Double(cell.value), number.isFinite else { return cell.value }
            let format = formats.indices.contains(cell.style) ? formats[cell.style] : .number
            if format == .percentage { note("Percentages are stored as fractions, so 15% is 0.15.") }
            if number != number.rounded() { grid.fractionColumns.insert(cell.column) }
            // A whole number may have more digits than a Double keeps.
            return format == .number && Int(cell.value) != nil
                ? cell.value : format.text(of: number, startsIn1904: startsIn1904)
        default: return cell.value
        }
    }

    private mutating func note(_ text: String) {
        if !grid.notes.contains("[\(text)]") { grid.notes.append("[\(text)]") }
    }
}
