/// What a query needs to know of a table: its name and size, its columns with their values or range, and a few rows.
package struct Card: Sendable {
    private static let sampleCount: Int = 3
    /// A column with up to this many different values has them listed.
    private static let longestList: Int = 8
    /// Columns beyond these are only named.
    private static let mostDescribed: Int = 40

    package let table: String
    /// The title, and then a line for each column.
    package let summary: [String]
    private let samples: [String]

    package var text: String { (summary + samples).joined(separator: "\n") }

    /// Describes a table, or gives `nil` if there is none of that name.
    ///
    /// - Parameters:
    ///   - table: The table's name.
    ///   - database: Where it is.
    ///   - rowLimit: How many rows are looked at for the values and ranges. A hundred times as many are counted.
    ///   - units: What the numbers of a column are in, by its name.
    package init?(of table: String, in database: Database, rowLimit: Int? = nil, units: [String: String] = [:]) throws {
        let columns = database.columns(of: table)
        guard !columns.isEmpty else { return nil }
        func source(_ limit: Int?) -> String {
            limit.map { "(SELECT * FROM \(table.asSQLName) LIMIT \($0))" } ?? table.asSQLName
        }
        let countLimit = rowLimit.map { $0 * 100 }
        let count = try database.rows("SELECT count(*) FROM \(source(countLimit))")[0][0].integer ?? 0
        var title =
            "Table \(table.asSQLName), \(count == countLimit ? "at least " : "")\(count) row\(count == 1 ? "" : "s")"
        if let rowLimit, count > rowLimit { title += " (values are from the first \(rowLimit))" }

        let described = try columns.prefix(Self.mostDescribed).map { column in
            let head = [column.name.asSQLName, column.type, units[column.name].map { "in \($0)" } ?? "", column.keys]
            let values =
                count == 0 || column.parent != nil
                ? nil : try Self.values(of: column, in: source(rowLimit), of: database)
            return "- " + head.filter { !$0.isEmpty }.joined(separator: " ") + (values.map { ": \($0)" } ?? "")
        }
        let others = columns.dropFirst(Self.mostDescribed).map(\.name.asSQLName).joined(separator: ", ")
        let rows = try database.rows("SELECT * FROM \(source(Self.sampleCount))").map { row in
            row.prefix(Self.mostDescribed).map { $0.shown(length: 40) }.joined(separator: " | ")
        }
        self.table = table
        summary = [title + ":"] + described + (others.isEmpty ? [] : ["- and \(others)"])
        samples = rows.isEmpty ? [] : [count > rows.count ? "First rows:" : "Rows:"] + rows
    }

    private static func values(of column: Database.Column, in source: String, of database: Database) throws -> String? {
        let name = column.name.asSQLName
        let some = try database.rows(
            "SELECT DISTINCT \(name) FROM \(source) WHERE \(name) IS NOT NULL LIMIT \(longestList + 1)"
        ).map { $0[0] }
        guard !some.isEmpty else { return "empty" }
        guard some.allSatisfy({ $0.blob == nil }) else { return nil }
        let isOrdered = some.allSatisfy { $0.text?.starts(with: /\d{4}-\d\d-\d\d/) ?? true }
        guard isOrdered, some.count > 2 else {
            let isWhole = some.count <= longestList
            return some.prefix(isWhole ? longestList : 2).map(\.literal).joined(separator: ", ")
                + (isWhole ? "" : " and more")
        }
        return try database.rows("SELECT min(\(name)), max(\(name)) FROM \(source)")[0].map(\.literal).joined(
            separator: " to ")
    }
}
