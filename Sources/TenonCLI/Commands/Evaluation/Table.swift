/// Rows of text, lined up in columns.
struct Table {
    let rows: [[String]]
    /// These line up on the right.
    var numberColumns: Set<Int> = []

    var text: String {
        let widths: [Int] = (0..<(rows.map(\.count).max() ?? 0)).map { column in
            rows.map { $0.dropFirst(column).first?.count ?? 0 }.max() ?? 0
        }
        return rows.map { row in
            let cells: [String] = row.enumerated().map { column, cell in
                let gap = String(repeating: " ", count: widths[column] - cell.count)
                return numberColumns.contains(column) ? gap + cell : cell + gap
            }
            return String(cells.joined(separator: "  ").reversed().drop(while: \.isWhitespace).reversed())
        }
        .joined(separator: "\n")
    }
}
