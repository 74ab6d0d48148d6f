import TenonSDK

/// A CSV file as a table, read as spreadsheets really save it: with any separator, a title, and formatted amounts.
struct Sheet {
    struct Column {
        /// The heading, in a form that SQL takes without quotes.
        let name: String
        let isNumeric: Bool
    }

    private static let maximumColumns: Int = 2_000

    private(set) var columns: [Column] = []
    /// Nil stands for an empty cell.
    private(set) var rows: [[String?]]
    /// What was left out or may mislead, for the model to know.
    private(set) var notes: [String] = []

    init(lines: [String], name: String) throws {
        let records = try CSV.records(in: lines, name: name)
        let start = Self.placeOfHeadings(in: records.map(\.cells))
        guard records.indices.contains(start) else { throw ToolFailure("\(name) is empty.") }
        let headings = records[start].cells
        guard headings.count <= Self.maximumColumns else {
            throw ToolFailure("\(name) has more than \(Self.maximumColumns) columns.")
        }
        if start > 0 {
            notes.append("[The headings are on line \(records[start].line). What is above them was left out.]")
        }
        rows = try records[(start + 1)...].map { record in
            guard record.cells.dropFirst(headings.count).allSatisfy(\.isEmpty) else {
                throw ToolFailure(
                    "Line \(record.line) of \(name) has more cells than there are headings. Read it with read_file.")
            }
            return headings.indices.map {
                $0 < record.cells.count && !record.cells[$0].isEmpty ? record.cells[$0] : nil
            }
        }
        dropUnits()
        let hasDecimalCommas = headings.indices.contains { index in
            rows.count { $0[index].map(Amount.hasDecimalComma) == true } * 2 > rows.count
        }
        for (index, heading) in headings.enumerated() {
            addColumn(at: index, heading: heading, besideDecimalCommas: hasDecimalCommas)
        }
        dropTotal()
    }

    /// Above the headings there may be a title of one cell, and then names for groups of columns, with gaps between.
    private static func placeOfHeadings(in rows: [[String]]) -> Int {
        let widths = rows.map { $0.count { !$0.isEmpty } }
        guard let first = widths.firstIndex(where: { $0 > 1 }) else { return 0 }
        let hasGroups =
            first + 2 < rows.count && widths[first + 1] > widths[first]
            && !rows[first + 1].contains(where: Amount.isOne) && rows[first + 2].contains(where: Amount.isOne)
            && rows[first].dropFirst().count(where: { !$0.isEmpty }) < widths[first + 1] - 1
        return hasGroups ? first + 1 : first
    }

    /// Leaves out a first row that has words only above amounts, and nothing above the other cells.
    private mutating func dropUnits() {
        guard rows.count > 1, case let pairs = Array(zip(rows[0], rows[1])),
            pairs.contains(where: { $0 == nil && $1 != nil }),
            pairs.allSatisfy({ unit, cell in unit.map { !Amount.isOne($0) && cell.map(Amount.isOne) != false } ?? true }
            )
        else { return }
        notes.append(
            "[The row under the headings was taken for units: \(rows.removeFirst().compactMap(\.self).joined(separator: ", "))]"
        )
    }

    /// Leaves out a last row that is labelled as a total and is one, since any sum would count it again.
    private mutating func dropTotal() {
        guard rows.count > 2, let last = rows.last,
            last.contains(where: { $0?.contains(/(?i)total|\bsum|gesamt/) == true })
        else { return }
        let isSum = columns.indices.contains { index in
            guard let total = last[index].flatMap(Double.init) else { return false }
            return abs(rows.dropLast().compactMap { $0[index].flatMap(Double.init) }.reduce(0, +) - total) < 0.01
        }
        if isSum { rows.removeLast() }
        notes.append(isSum ? "[The last row is a total, and was left out.]" : "[The last row may be a total.]")
    }

    /// Names a column, and makes its amounts plain numbers if most of its cells are amounts.
    private mutating func addColumn(at index: Int, heading: String, besideDecimalCommas: Bool) {
        var name = heading.split { !$0.isLetter && !$0.isNumber }.joined(separator: "_")
        while name.isEmpty || columns.contains(where: { $0.name.lowercased() == name.lowercased() }) {
            name += name.isEmpty ? "column_\(index + 1)" : "_\(index + 1)"
        }
        let cells = rows.compactMap { $0[index] }
        // 1.300 may be a fraction or a count. Only the column's other cells, or the other columns, can tell.
        let pointed = cells.filter { $0.contains(".") }
        let mayBeThousands = pointed.allSatisfy { Amount.plain($0, point: ",") != nil }
        let point: Character =
            cells.contains(where: Amount.hasDecimalComma) || (besideDecimalCommas && mayBeThousands) ? "," : "."
        let amounts = rows.map { $0[index].flatMap { Amount.plain($0, point: point) } }
        let count = amounts.count { $0 != nil }
        columns.append(Column(name: name, isNumeric: count * 2 > cells.count))
        guard count * 2 > cells.count else {
            if cells.count(where: DateColumn.isUnsortable) * 2 > cells.count {
                rewriteDates(at: index)
            } else if count > 0, cells.count(where: { $0.contains(where: \.isNumber) }) * 2 > cells.count {
                notes.append("[\(cells.count - count) of the cells under \(name) are not numbers.]")
            }
            return
        }
        for row in rows.indices { rows[row][index] = amounts[row] ?? rows[row][index] }
        if count < cells.count { notes.append("[\(cells.count - count) of the cells under \(name) are not numbers.]") }
        if point == ".", mayBeThousands, pointed.count < count, let cell = pointed.first {
            notes.append("[Under \(name), the point in \(cell) was taken for a decimal point.]")
        }
        if let amount = Amount.plain(heading, point: point), !(1900...2100).contains(Int(amount) ?? 0) {
            notes.append("[The first row was taken for headings, although it has the number \(heading).]")
        }
    }

    private mutating func rewriteDates(at index: Int) {
        let name = columns[index].name
        guard let dates = DateColumn.sortable(rows.map { $0[index] }) else {
            return notes.append(
                "[The dates under \(name) do not start with the year, so they do not sort or compare by time.]")
        }
        for row in rows.indices { rows[row][index] = dates[row] }
        notes.append("[Here the dates under \(name) are written as YYYY-MM-DD.]")
    }
}
