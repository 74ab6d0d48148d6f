import PluginSQL
import TenonSDK

struct ListTables: Tool {
    @Generable
    struct Arguments {}

    /// The host quotes an output of up to this many characters in the plugin's instructions.
    private static let longestList: Int = 2_000

    let name: String = "list_tables"
    let description: String = "List the database's tables and their columns."

    func call(arguments: Arguments) throws -> String {
        let database = try Database()
        let overview = try database.overview()
        guard !overview.isEmpty else { return "The database has no tables." }
        return try Self.cards(in: database) ?? overview
    }

    /// Every table's card, with its rows if there is room for those, or `nil` if they are too long even without.
    private static func cards(in database: Database) throws -> String? {
        // A view may take any time to run, so it is only named.
        let views = try database.rows("SELECT name FROM sqlite_master WHERE type = 'view'").compactMap { $0[0].text }
        var (whole, brief): ([String], [String]) = ([], [])
        for table in try database.tableNames() {
            let card = views.contains(table) ? nil : try? database.card(of: table)
            whole.append(card?.text ?? database.outline(of: table))
            brief.append(card?.summary.joined(separator: "\n") ?? database.outline(of: table))
            guard brief.joined(separator: "\n").count <= longestList else { return nil }
        }
        return [whole, brief].map { $0.joined(separator: "\n") }.first { $0.count <= longestList }
    }
}

struct DescribeTable: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The table's name.") let table: String
    }

    let name: String = "describe_table"
    let description: String = "Show a table's columns, keys and some rows."

    var examples: [ToolExample<Arguments>] { [ToolExample(Arguments(table: "sqlite_master"), contains: "name TEXT")] }

    func call(arguments: Arguments) throws -> String {
        let database = try Database()
        guard let card = try database.card(of: arguments.table) else {
            throw ToolFailure("There is no table '\(arguments.table)'. The tables are:\n\(try database.overview())")
        }
        return card.text
    }
}

struct Query: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "One SELECT statement.") let sql: String
    }

    let name: String = "query"
    let description: String = "Run a read-only SQL query on the database."

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(Arguments(sql: "SELECT 6 * 7 AS answer"), output: "answer\n42"),
            ToolExample(Arguments(sql: "CREATE TABLE tides (port)"), error: "read-only"),
        ]
    }

    func call(arguments: Arguments) throws -> String {
        let (database, sql) = (try Database(), SQLText(arguments.sql))
        do {
            try database.check(sql)
            let result = try database.result(of: sql.source)
            return (result.lines + (try database.notes(on: result, of: sql))).joined(separator: "\n")
        } catch let error as SQLiteError {
            throw try error.explained(for: sql, tables: database.overview)
        }
    }
}

extension Database {
    /// Opens the database that the user configured.
    convenience init() throws { try self.init(reading: PluginHost.setting("path") ?? "") }

    /// A database may be of any size, so only the start of a table is looked at.
    fileprivate func card(of table: String) throws -> Card? { try Card(of: table, in: self, rowLimit: 20_000) }
}
