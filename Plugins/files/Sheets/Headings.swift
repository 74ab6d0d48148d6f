/// Where a grid's headings are. Above them there may be a title, facts such as an account's number, or names for groups.
struct Headings {
    private static let sampleCount: Int = 100
    private static let mostFacts: Int = 12

    /// The row of the headings, or `nil` if the data starts at once.
    let row: Int?
    let firstDataRow: Int
    /// The row of units under the headings.
    let unitsRow: Int?
    /// Whether the headings are years or dates, and so might also be a row of data.
    let mayBeData: Bool

    /// The grid must have a row.
    init(of grid: Grid) {
        let rows = grid.rows.indices.prefix(Self.sampleCount).map { Shape(grid.cells(at: $0)) }
        let found = Self.row(among: rows, of: grid)
        let below = rows.dropFirst(found + 1)
        let isLikeData = rows[found].isData(like: below)
        mayBeData = isLikeData && rows[found].hasValues && rows[found].hasOnlyPeriods
        guard !isLikeData || rows[found].hasOnlyPeriods else {
            (row, firstDataRow, unitsRow) = (nil, found, nil)
            return
        }
        let hasUnits = below.first?.isUnits(of: below.dropFirst()) == true
        let hasRule = below.first?.cells.allSatisfy { $0.count > 2 && $0.allSatisfy("-=:".utf8.contains) } == true
        (row, firstDataRow, unitsRow) = (found, found + (hasUnits || hasRule ? 2 : 1), hasUnits ? found + 1 : nil)
    }

    private static func row(among rows: [Shape], of grid: Grid) -> Int {
        let candidates = rows.indices.filter { couldHead(at: $0, of: rows) }
        guard let first = candidates.first, first + 1 < rows.count else { return 0 }
        func isFollowedByValues(_ row: Int) -> Bool {
            row + 1 < rows.count && !rows[row].hasValues && rows[row + 1].hasValues && !grid.rows[row + 1].followsGap
        }
        // Facts above a table of two columns are as wide as it is, and only a gap sets them apart.
        if rows[first].filled <= 2, let next = candidates.first(where: { $0 > first && grid.rows[$0].followsGap }),
            next - first <= mostFacts, isFollowedByValues(next), rows[first..<next].allSatisfy({ !$0.isValue[0] }),
            next == first + 1 || rows[first..<next].contains(where: \.hasValues)
        {
            return next
        }
        // Names for groups of columns have gaps between them.
        return rows[first + 1].filled > rows[first].filled && isFollowedByValues(first + 1) ? first + 1 : first
    }

    /// Whether a row is about as wide and as full as most of the later ones, which are data even after a long preamble.
    private static func couldHead(at index: Int, of rows: [Shape]) -> Bool {
        let (row, later) = (rows[index], rows[(rows.count / 2)...])
        func holdsForMost(_ test: (Shape) -> Bool) -> Bool { later.count(where: test) * 2 > later.count }
        let isTitle =
            row.filled == 1 && rows.contains { $0.filled > 1 }
            && (row.extent == 1 || rows.dropFirst(index + 1).first?.hasValues != true)
        return !isTitle && !row.isRemark && holdsForMost { row.filled * 2 >= $0.filled }
            && holdsForMost { row.extent >= $0.extent || (row.filled > 2 && row.filled + 1 >= $0.filled) }
    }
}

/// What a row looks like.
private struct Shape {
    let cells: [Cell]
    /// Which cells are numbers or dates. One such as `5 pts` is as likely to be a heading.
    let isValue: [Bool]

    init(_ cells: [Cell]) {
        self.cells = cells
        isValue = cells.map { cell in
            (Amount(cell, mark: .point) ?? Amount(cell, mark: .comma)).map {
                $0.isMoney || !$0.unit.contains(where: \.isLetter)
            }
                ?? (WrittenDate(cell) != nil)
        }
    }

    var filled: Int { cells.count { !$0.isEmpty } }
    var extent: Int { (cells.lastIndex { !$0.isEmpty } ?? 0) + 1 }
    var hasValues: Bool { isValue.contains(true) }

    /// A label with its value, as in `Account:,1234`.
    var isRemark: Bool {
        let texts = cells.filter { !$0.isEmpty }
        return texts.count == 2 && texts.map { $0.last == UInt8(ascii: ":") } == [true, false]
    }

    /// Whether any values that it has are years or dates, which are often headings.
    var hasOnlyPeriods: Bool {
        let values = cells.indices.filter { isValue[$0] }
        return values.allSatisfy { (1900...2100).contains(Int(cells[$0].text) ?? 0) }
            || (values.count > 1 && values.allSatisfy { WrittenDate(cells[$0]) != nil })
    }

    /// Whether it has values just where the rows below do.
    func isData(like below: ArraySlice<Shape>) -> Bool {
        !below.isEmpty && cells.first?.isEmpty == false
            && cells.indices.allSatisfy { cells[$0].isEmpty || isValue[$0] == Self.hasValues(at: $0, in: below) }
    }

    /// Whether it has words only above values, and nothing above the other cells.
    func isUnits(of below: ArraySlice<Shape>) -> Bool {
        guard let next = below.first, !hasValues,
            filled < next.filled || cells.allSatisfy({ "([".utf8.contains($0.first ?? 0) })
        else { return false }
        return cells.indices.allSatisfy { cells[$0].isEmpty || Self.hasValues(at: $0, in: below) }
    }

    private static func hasValues(at column: Int, in rows: ArraySlice<Shape>) -> Bool {
        rows.count { column < $0.cells.count && $0.isValue[column] } * 2
            > rows.count { column < $0.cells.count && !$0.cells[column].isEmpty }
    }
}
