import PluginSQL
import TenonSDK

struct QueryCSV: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "One SELECT statement, on the table csv. Other files are tables by their names.") let sql:
            String
        @Guide(description: "Only if the file is not UTF-8.") var encoding: String?
    }

    let name: String = "query_csv"
    let description: String = "Run SQLite on a CSV or Excel file, to add up, count or filter its rows."
    let onlyReads: Bool = true

    var examples: [ToolExample<Arguments>] {
        let arguments = Arguments(path: "tides.csv", sql: "SELECT max(height) AS top FROM csv")
        return [ToolExample(arguments, contains: "top\n3.5", files: ["tides.csv": "port,height\nOban,3.5\nWick,2\n"])]
    }

    func call(arguments: Arguments) throws -> String {
        let root = try Root()
        let item = try root.existingItem(at: arguments.path)
        let file = try SheetFile(item, bytes: item.bytes(), encoding: arguments.encoding)
        return try SheetDatabase(file: file, root: root, encoding: arguments.encoding).answer(SQLText(arguments.sql))
    }
}
