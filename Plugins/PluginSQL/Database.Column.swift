extension Database {
    /// A column, as its table declares it.
    struct Column {
        let name: String
        let type: String
        let isKey: Bool
        /// What a foreign key refers to, as in `ports(id)`.
        let parent: String?

        var keys: String {
            ((isKey ? ["PRIMARY KEY"] : []) + (parent.map { ["REFERENCES \($0)"] } ?? [])).joined(separator: " ")
        }
    }

    /// A broken view has no columns to show, and must not hide the other tables.
    func columns(of table: String) -> [Column] {
        // A foreign key that names no column refers to its parent's primary key.
        let found = try? rows(
            """
            SELECT c.name, c.type, c.pk, k."table",
                coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1))
            FROM pragma_table_xinfo(?1) c LEFT JOIN pragma_foreign_key_list(?1) k ON k."from" = c.name
            WHERE c.hidden != 1 GROUP BY c.cid ORDER BY c.cid
            """, .text(table))
        return (found ?? []).map { row in
            Column(
                name: row[0].text ?? "", type: row[1].text ?? "", isKey: row[2] != .integer(0),
                parent: row[3].text.map { $0.asSQLName + (row[4].text.map { "(\($0.asSQLName))" } ?? "") })
        }
    }

    /// A table on one line, as in `tides(port REFERENCES ports(name), time)`.
    package func outline(of table: String) -> String {
        let names = columns(of: table).map { $0.name.asSQLName + ($0.parent.map { " REFERENCES \($0)" } ?? "") }
        return "\(table.asSQLName)(\(names.joined(separator: ", ")))"
    }

    /// The outline of each table.
    package func overview() throws -> String { try tableNames().map(outline).joined(separator: "\n") }
}
