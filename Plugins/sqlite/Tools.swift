import PluginSQL
import TenonSDK

struct ListTables: Tool {
    @Generable
    struct Arguments {}

    let name: String = "list_tables"
    let description: String = "List the database's tables and their columns."

    func call(arguments: Arguments) throws -> String {
        let overview = try Database().overview()
        return overview.isEmpty ? "The database has no tables." : overview
    }
}

struct DescribeTable: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The table's name.") let table: String
    }

    let name: String = "describe_table"
    let description: String = "Show a table's columns, types and keys."

    var examples: [ToolExample<Arguments>] { [ToolExample(Arguments(table: "sqlite_master"), contains: "name TEXT")] }

    func call(arguments: Arguments) throws -> String {
        let database = try Database()
        let columns = try database.run(
            """
            SELECT c.name || rtrim(' ' || c.type) || iif(c.pk, ' PRIMARY KEY', '') || iif(c."notnull", ' NOT NULL', '')
                || coalesce(' REFERENCES ' || k."table" || coalesce('(' || k."to" || ')', ''), '')
            FROM pragma_table_xinfo(?1) c LEFT JOIN pragma_foreign_key_list(?1) k ON k."from" = c.name ORDER BY c.cid
            """, parameter: arguments.table)
        guard !columns.rows.isEmpty else {
            throw ToolFailure("There is no table '\(arguments.table)'. The tables are:\n\(try database.overview())")
        }
        return columns.rows.compactMap { $0[0] }.joined(separator: "\n")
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
        try Database().answer(arguments.sql)
    }
}

extension Database {
    /// Opens the database that the user configured.
    convenience init() throws { try self.init(path: PluginHost.setting("path") ?? "") }
}
