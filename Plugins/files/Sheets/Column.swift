import PluginSQL

/// A column of a sheet. It is numbers or dates only if all of its cells read that way without loss, and else text as written.
struct Column {
    enum Kind {
        case text
        /// Text of which most is numbers. It sorts by those.
        case numericText(Amount.Mark)
        case numbers(NumberSurvey)
        case dates(WrittenDate.Order)
    }

    /// A column's readings as numbers. The second is there if a decimal comma would make a difference.
    struct Readings {
        let cells: ColumnCells
        let point: NumberSurvey
        let comma: NumberSurvey?

        init(_ cells: ColumnCells) {
            self.cells = cells
            point = NumberSurvey(of: cells, mark: .point)
            let isCertain = cells.grid.fractionColumns.contains(cells.index) || ["$", "£"].contains(point.unit) && point.fit.isWhole
            comma = isCertain || cells.first(where: Self.hasMark) == nil ? nil : NumberSurvey(of: cells, mark: .comma)
        }

        /// The decimal mark, if the column shows what the file's is.
        var evidence: Amount.Mark? {
            if point.fit.isWhole, point.hasFractions, comma?.fit.isWhole != true { return .point }
            return comma?.fit.isWhole == true && comma?.hasFractions == true && !point.fit.isWhole ? .comma : nil
        }

        static func hasMark(_ cell: Cell) -> Bool { cell.contains { $0 == 0x2C || $0 == 0x2E } }
    }

    let name: String
    let index: Int
    private(set) var kind: Kind = .text
    /// How its cells were read, where they could have been read otherwise or are not shown as they are written.
    private(set) var notes: [String] = []
    /// Why a column of mostly numbers is text.
    private(set) var objection: String?

    /// `evidence` is the decimal marks that the sheet's columns have for certain.
    init(name: String, readings: Readings, evidence: Set<Amount.Mark>) {
        self.name = name
        index = readings.cells.index
        let (survey, note) = Self.choose(from: readings, evidence: evidence)
        guard survey.fit.isMostly else {
            readDates(readings.cells)
            return
        }
        objection = survey.objection
        kind = objection == nil ? .numbers(survey) : .numericText(survey.mark)
        notes = note.map { ["[Under \(name), \($0).]"] } ?? []
    }

    var numbers: NumberSurvey? { if case .numbers(let survey) = kind { survey } else { nil } }

    var unit: String? { numbers.flatMap { $0.unit.isEmpty ? nil : $0.unit } }

    var declaration: String {
        switch kind {
        case .text, .dates: "\(name.asSQLName) TEXT"
        case .numericText(let mark): "\(name.asSQLName) TEXT COLLATE \(mark.collation)"
        case .numbers(let survey): "\(name.asSQLName) \(survey.hasFractions ? "REAL" : "INTEGER")"
        }
    }

    /// The SQL that takes the number out of each cell.
    var conversion: String {
        if case .numericText(.comma) = kind { "number(\(name.asSQLName), ',')" } else { "number(\(name.asSQLName))" }
    }

    func bind(_ cell: Cell, to statement: Statement, at position: Int) {
        switch kind {
        case .text, .numericText: statement.bind(utf8: cell, at: position)
        case .numbers(let survey): statement.bind(Amount(cell, mark: survey.mark)?.value ?? .null, at: position)
        case .dates(let order): statement.bind(utf8: WrittenDate(cell)?.iso(in: order) ?? [], at: position)
        }
    }

    /// 1,659 is a fraction or a count. If no cell of the column tells, the rest of the file decides, and a note says how.
    private static func choose(from readings: Readings, evidence: Set<Amount.Mark>) -> (NumberSurvey, note: String?) {
        let point = readings.point
        guard let comma = readings.comma, let sample = readings.cells.first(where: {
            Readings.hasMark($0) && (Amount($0, mark: .point) ?? Amount($0, mark: .comma)) != nil
        }) else { return (point, nil) }
        let hasComma = sample.contains(0x2C)
        let hasSemicolons = readings.cells.grid.separator == UInt8(ascii: ";")
        let isTie = point.fit.readCount == comma.fit.readCount
        let prefersComma = evidence.count == 1 ? evidence == [.comma] : hasComma && hasSemicolons
        let survey = (isTie ? prefersComma : comma.fit.readCount > point.fit.readCount) ? comma : point
        // Points that only ever group digits may be those of a network address.
        let isBorneOut = isTie ? evidence == [survey.mark] && (hasComma == prefersComma || !hasSemicolons && hasComma)
            : survey.mark == .point || survey.hasFractions
        let role = hasComma == (survey.mark == .comma) ? "a decimal mark" : "a separator of thousands"
        return (survey, isBorneOut ? nil : "the \(hasComma ? "comma" : "point") in \(sample.text) was read as \(role)")
    }

    private mutating func readDates(_ cells: ColumnCells) {
        var orders = WrittenDate.Order.allCases
        var zones: Set<Cell> = []
        var (isISO, ambiguous): (Bool, Cell?) = (true, nil)
        let fit = cells.fit { _, cell in
            guard let date = WrittenDate(cell), orders.contains(where: date.isValid) else { return false }
            orders.removeAll { !date.isValid(in: $0) }
            if orders.count > 1, date.iso(in: orders[0]) != date.iso(in: orders[1]) { ambiguous = ambiguous ?? cell }
            if !date.zone.isEmpty { zones.insert(date.zone) }
            isISO = isISO && cell.count >= 10 && cell[cell.startIndex + 4] == 0x2D && cell[cell.startIndex + 7] == 0x2D
            return true
        }
        let sqlName = name.asSQLName
        let cause: String
        if orders.count > 1, let ambiguous {
            cause = "\(ambiguous.text) may have the day or the month first. Use iso_date(\(sqlName), 'dmy') or 'mdy'"
        } else if fit.isWhole {
            kind = .dates(orders[0])
            if !isISO { notes.append("[Here the dates under \(name) are written as YYYY-MM-DD.]") }
            if zones.count > 1 { notes.append("[\(name) has several time zones. Compare datetime(\(sqlName)).]") }
            return
        } else if let miss = fit.firstMiss, fit.isMostly {
            cause = "\(cells.citation(of: miss)). Use iso_date(\(sqlName), '\(orders[0].rawValue)'), which is NULL for such a cell"
        } else if let miss = fit.firstMiss, cells.rows.prefix(9).count(where: { WrittenDate.isLikeOne(cells[$0].text) }) * 2 > min(cells.rows.count, 9) {
            cause = cells.citation(of: miss)
        } else {
            return
        }
        notes.append("[The dates under \(name) are text, and do not sort or compare by time: \(cause).]")
    }
}

extension Amount.Mark {
    /// The name of the order in which numbers with this mark sort by their value.
    var collation: String { "\(self)_numbers" }
}
