import PluginSQL
import TenonSDK

struct ListTables: Tool {
    @Generable
    struct Arguments {}

    let name: String = "list_tables"
    let description: String = "List the database's tables and their columns."
    let onlyReads: Bool = true

    func call(arguments: Arguments) throws -> String {
        let database = try Database()
        let overview = try database.overview()
        guard !overview.isEmpty else { return "The database has no tables." }
        return try database.allCards() ?? overview
    }
}

struct DescribeTable: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The table's name.") let table: String
    }

    let name: String = "describe_table"
    let description: String = "Show a table's columns, keys and some rows."
    let onlyReads: Bool = true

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
    let onlyReads: Bool = true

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
