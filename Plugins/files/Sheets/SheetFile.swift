import PluginDocuments
import PluginSQL
import TenonSDK

/// A CSV file or a workbook, as the sheets that it holds.
struct SheetFile {
    private enum Source {
        case text([UInt8])
        case workbook(Workbook)
    }

    let item: Root.Item
    private let source: Source

    init(_ item: Root.Item, bytes: [UInt8], encoding: String?) throws {
        self.item = item
        switch item.format(of: bytes, encoding: encoding) {
        // Prose and JSON have commas too.
        case .text where !item.isMarkdown && Syntax(extension: item.suffix) == nil:
            source = .text(try item.text(in: bytes, encoding: encoding))
        case .workbook: source = .workbook(try Workbook(bytes, name: item.name))
        case .unreadable(let reason): throw ToolFailure("\(item.name) \(reason)")
        default: throw Self.refusal(of: item)
        }
    }

    static func refusal(of item: Root.Item) -> ToolFailure {
        ToolFailure("\(item.name) is not a table. Read it with read_file.")
    }

    /// A CSV file is one sheet, of its own name.
    var sheetNames: [String] { if case .workbook(let workbook) = source { workbook.sheetNames } else { [item.stem] } }

    func grid(of sheet: String) throws -> Grid {
        switch source {
        case .text(let text): try CSVReader.grid(of: text, name: item.name)
        case .workbook(let workbook): try workbook.grid(of: sheet)
        }
    }

    /// The sheets that hold anything.
    func grids() throws -> [(sheet: String, grid: Grid)] {
        try sheetNames.map { ($0, try grid(of: $0)) }.filter { !$0.1.rows.isEmpty }
    }

    /// The name by which a query on this file knows a sheet.
    func tableName(of sheet: String) -> String {
        let name = (sheetNames.count == 1 ? item.stem : sheet).asTableName
        guard sheetNames.count(where: { $0.asTableName == name }) < 2 else { return sheet }
        let isUsable = name.asSQLName == name && !name.hasPrefix("sqlite_")
        return isUsable || (sheetNames.count > 1 && !name.isEmpty) ? name : sheetNames.count == 1 ? "csv" : sheet
    }

    func card(of sheet: String, grid: Grid) throws -> String {
        try SheetDatabase(file: self).load(Sheet(grid), as: tableName(of: sheet)).card()
    }
}

extension String {
    /// The name with an underscore for all that is no letter or digit. Two names for a table are the same if this is.
    var asTableName: String { lowercased().split { !$0.isLetter && !$0.isNumber }.joined(separator: "_") }
}
