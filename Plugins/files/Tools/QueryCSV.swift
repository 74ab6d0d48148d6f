import PluginSQL
import TenonSDK

struct QueryCSV: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "One SELECT statement, on the table csv.") let sql: String
    }

    /// How many rows an error shows, since a query that guessed the columns has guessed the values too.
    private static let sampleCount: Int = 5

    let name: String = "query_csv"
    let description: String = "Run SQL on a CSV file, to add up, count or filter its rows."

    var examples: [ToolExample<Arguments>] {
        let arguments = Arguments(path: "tides.csv", sql: "SELECT max(height) AS top FROM csv")
        return [ToolExample(arguments, contains: "top\n3.5", files: ["tides.csv": "port,height\nOban,3.5\nWick,2\n"])]
    }

    func call(arguments: Arguments) throws -> String {
        let (file, notes) = try Root().fileToRead(at: arguments.path)
        let lines = try file.lines()
        let sheet = try Sheet(lines: lines, name: file.name)
        let columns = sheet.columns.map {
            "\($0.name.quotedForSQL) \($0.isNumeric ? "NUMERIC" : "TEXT COLLATE NOCASE")"
        }
        let sql = Self.aimingAtTable(arguments.sql, of: file)
        let database = try Database(table: Self.tableName(in: sql), columns: columns, rows: sheet.rows)
        do {
            let answer = try database.answer(sql)
            return (notes + [answer] + sheet.notes).joined(separator: "\n")
        } catch is ToolFailure where !file.fileName.hasSuffix("sv") && !CSV.isRegular(lines) {
            throw ToolFailure("\(file.name) is not a table. Read it with read_file.")
        } catch let failure as ToolFailure {
            let start =
                (try? database.answer("SELECT * FROM \(Self.tableName(in: sql).quotedForSQL) LIMIT \(Self.sampleCount)"))
            throw ToolFailure(failure.message + (start.map { "\nThe first rows are:\n\($0)" } ?? ""))
        }
    }

    /// There is only one table, so it takes whatever name the query first gives it.
    private static func tableName(in sql: String) -> String {
        let names = sql.matches(of: /(?i)\bfrom\s+["`]?([a-z_]\w*)/).map { $0.1.lowercased() }
        return names.contains("csv") ? "csv" : names.first ?? "csv"
    }

    /// Lets the table go by the file's name too, as models expect.
    private static func aimingAtTable(_ sql: String, of file: Root.Item) -> String {
        // SQLite would take a table called "table" for the keyword.
        let names = [file.name.lowercased(), file.fileName, file.stem, "table"]
        return sql.replacing(/(?i)\b(from|join)\s+["'`]?([\w.\/-]+)["'`]?/) { match in
            names.contains(match.2.lowercased()) ? "\(match.1) csv" : String(match.0)
        }
    }
}
