import PluginSQL
import TenonSDK

/// A grid as a table: its headings by their own names, and every row under them.
struct Sheet {
    let grid: Grid
    /// The grid's rows that are data. The first has the rowid 1.
    let rows: Range<Int>
    let columns: [Column]
    /// What was left out or is missing, for the model to know.
    let notes: [String]

    init(_ grid: Grid) throws {
        guard !grid.rows.isEmpty else { throw ToolFailure("\(grid.name) is empty.") }
        let headings = Headings(of: grid)
        let top = headings.row ?? headings.firstDataRow
        let rows = headings.firstDataRow..<grid.rows.count
        // In a CSV file, a cell too many means that a separator in some text has pushed the others along.
        let width = grid.separator == nil ? grid.rows[top...].map(\.width).max() ?? 0 : grid.rows[top].width
        if let row = rows.first(where: {
            grid.rows[$0].width > width && grid.cells(at: $0)[width...].contains { !$0.isEmpty }
        }) {
            throw ToolFailure(
                "In \(grid.name), \(grid.place(of: row)) has more cells than \(grid.place(of: top)) has headings. Text with a separator in it needs quotes."
            )
        }
        let titles = (0..<width).map { column in headings.row.map { grid[$0, column] } ?? [] }
        let readings = (0..<width).map { ColumnCells(grid: grid, rows: rows, index: $0) }
            .filter { !titles[$0.index].isEmpty || $0.first { !$0.isEmpty } != nil }.map(Column.Readings.init)
        let evidence = Set(readings.compactMap(\.evidence))
        let names = Self.names(for: readings.map { titles[$0.cells.index].text })
        self.grid = grid
        self.rows = rows
        columns = zip(names, readings).map { Column(name: $0, readings: $1, evidence: evidence) }
        notes = Self.notes(on: headings, of: grid, width: (columns.last?.index ?? 0) + 1) + grid.notes
    }

    func load(into database: Database, as table: String) throws {
        let name = table.asSQLName
        try database.transaction {
            try database.execute("CREATE TABLE \(name) (\(columns.map(\.declaration).joined(separator: ", ")))")
            let insertion = try database.prepare(
                "INSERT INTO \(name) VALUES (\(columns.map { _ in "?" }.joined(separator: ", ")))")
            let layout = columns.map { (index: $0.index, kind: $0.kind) }
            for row in rows {
                for (position, column) in layout.enumerated() {
                    column.kind.bind(grid[row, column.index], to: insertion, at: position)
                }
                _ = try insertion.step()
            }
        }
    }

    /// A heading keeps its name, on one line. One that is missing or repeated gets a number.
    private static func names(for titles: [String]) -> [String] {
        var taken: Set<String> = []
        return titles.enumerated().map { position, title in
            let words = title.split { $0.isWhitespace || $0 == "\0" }
            let base = words.isEmpty ? "column_\(position + 1)" : words.joined(separator: " ")
            var (name, count) = (base, 1)
            while !taken.insert(name.lowercased()).inserted {
                count += 1
                name = "\(base)_\(count)"
            }
            return name
        }
    }

    private static func notes(on headings: Headings, of grid: Grid, width: Int) -> [String] {
        let top = headings.row ?? headings.firstDataRow
        var notes: [String] = []
        if top > 0 {
            let above = (0..<min(top, 10)).map(grid.line).joined(separator: "; ")
            notes.append(
                "[The table starts at \(grid.place(of: top)). Above it: \(above.prefix(150))\(above.count > 150 || top > 10 ? "…" : "")]"
            )
        }
        if headings.row == nil { notes.append("[The first row looks like data, so the columns are numbered.]") }
        if headings.mayBeData {
            notes.append("[This row was read as the headings, and not as data: \(grid.line(at: top).prefix(150))]")
        }
        if let row = headings.unitsRow {
            notes.append("[The row under the headings was read as their units: \(grid.line(at: row))]")
        }
        if grid.separator != nil,
            let row = grid.rows.indices.dropFirst(headings.firstDataRow).first(where: {
                (2..<max(width, 2)).contains(grid.rows[$0].width)
            })
        {
            notes.append(
                "[Some rows, first at \(grid.place(of: row)), have too few cells. The last columns are NULL there.]")
        }
        return notes
    }
}
