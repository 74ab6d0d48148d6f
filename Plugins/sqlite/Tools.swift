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

    private static let maximumRows: Int = 50
    private static let maximumCell: Int = 500

    let name: String = "query"
    let description: String = "Run a read-only SQL query on the database."

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(Arguments(sql: "SELECT 6 * 7 AS answer"), output: "answer\n42"),
            ToolExample(Arguments(sql: "CREATE TABLE tides (port)"), error: "read-only"),
        ]
    }

    func call(arguments: Arguments) throws -> String {
        let database = try Database()
        let table: Database.Table
        do {
            table = try database.run(arguments.sql, maximumRows: Self.maximumRows)
        } catch let failure as ToolFailure where failure.message.contains("no such") {
            throw ToolFailure("\(failure.message) The tables are:\n\(try database.overview())")
        }
        guard !table.rows.isEmpty else { return "No rows." }
        let lines: [String] = ([table.columns] + table.rows).map { $0.map(Self.shown).joined(separator: " | ") }
        let note = "[Cut after \(Self.maximumRows) rows. Narrow the query, or use COUNT or OFFSET.]"
        return (lines + (table.hasMoreRows ? [note] : [])).joined(separator: "\n")
    }

    /// A cell on one line, so that a row is a line.
    private static func shown(_ cell: String?) -> String {
        guard let cell else { return "NULL" }
        let start: Substring = cell.prefix(maximumCell)
        return start.map { $0.isNewline ? #"\n"# : $0 == "|" ? #"\|"# : String($0) }.joined()
            + (start.endIndex < cell.endIndex ? "[cut]" : "")
    }
}

extension Database {
    /// A line for each table, as in `tides(port, time)`.
    fileprivate func overview() throws -> String {
        try tableNames().map { table in
            // A broken view has no columns to show, and must not hide the other tables.
            let columns: Table? = try? run("SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 1", parameter: table)
            return "\(table)(\((columns?.rows ?? []).compactMap { $0[0] }.joined(separator: ", ")))"
        }
        .joined(separator: "\n")
    }
}
