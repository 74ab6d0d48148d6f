import PluginSQL

/// A column of a sheet. It is numbers or dates only if all of its cells read that way without loss, and else text as written.
struct Column {
    enum Kind {
        case text
        /// Text of which most is numbers. It sorts by those.
        case numericText(Amount.Mark)
        case numbers(Amount.Mark)
        case dates(WrittenDate.Order)

        func bind(_ cell: Cell, to statement: Statement, at position: Int) {
            switch self {
            case .text, .numericText: statement.bind(utf8: cell, at: position)
            case .numbers(let mark): statement.bind(Amount(cell, mark: mark)?.value ?? .null, at: position)
            case .dates where cell.count == 10 && WrittenDate.startsAsISO(cell):
                statement.bind(utf8: cell, at: position)
            case .dates(let order): statement.bind(utf8: WrittenDate(cell)?.iso(in: order) ?? [], at: position)
            }
        }
    }

    /// A column's readings as numbers. The second is there if a decimal comma would make a difference.
    struct Readings {
        let cells: ColumnCells
        let point: NumberSurvey
        let comma: NumberSurvey?

        init(_ cells: ColumnCells) {
            self.cells = cells
            point = NumberSurvey(of: cells, mark: .point)
            let isCertain =
                cells.grid.fractionColumns.contains(cells.index)
                || (["$", "£"].contains(point.unit) && point.fit.isWhole)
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
    /// Nil unless the column is numbers.
    private(set) var numbers: NumberSurvey?
    /// How its cells were read, where they could have been read otherwise or are not shown as they are written.
    private(set) var notes: [String] = []
    /// Why a column of mostly numbers is text.
    private(set) var objection: String?
    /// Whether that is because some cells hold no number, and not because the numbers are codes.
    private(set) var hasStrayText: Bool = false

    /// `evidence` is the decimal marks that the sheet's columns have for certain.
    init(name: String, readings: Readings, evidence: Set<Amount.Mark>) {
        self.name = name
        index = readings.cells.index
        let (survey, note) = Self.choose(from: readings, evidence: evidence)
        guard survey.fit.isMostly else {
            let dates = DateSurvey(of: readings.cells, name: name)
            (kind, notes) = (dates.order.map(Kind.dates) ?? .text, dates.notes)
            return
        }
        (objection, hasStrayText) = (survey.objection, !survey.fit.isWhole)
        (kind, numbers) = objection == nil ? (.numbers(survey.mark), survey) : (.numericText(survey.mark), nil)
        notes = note.map { ["[Under \(name), \($0).]"] } ?? []
    }

    var unit: String? { numbers.flatMap { $0.unit.isEmpty ? nil : $0.unit } }

    var declaration: String {
        switch kind {
        case .text, .dates: "\(name.asSQLName) TEXT"
        case .numericText(let mark): "\(name.asSQLName) TEXT COLLATE \(mark.collation)"
        case .numbers: "\(name.asSQLName) \(numbers?.hasFractions == true ? "REAL" : "INTEGER")"
        }
    }

    /// The SQL that takes the number out of each cell.
    var conversion: String {
        if case .numericText(.comma) = kind { "number(\(name.asSQLName), ',')" } else { "number(\(name.asSQLName))" }
    }

    private static func differs(byMark cell: Cell) -> Bool {
        Amount(cell, mark: .comma).map { $0.real != Amount(cell, mark: .point)?.real } ?? false
    }

    /// 1,659 is a fraction or a count. If no cell of the column tells, the rest of the file decides, and a note says how.
    private static func choose(from readings: Readings, evidence: Set<Amount.Mark>) -> (NumberSurvey, note: String?) {
        let point = readings.point
        guard let comma = readings.comma, comma.fit.isMostly, let sample = readings.cells.first(where: differs) else {
            return (point, nil)
        }
        let written: Amount.Mark = sample.contains(Amount.Mark.comma.rawValue) ? .comma : .point
        // Where the decimal mark is a comma, programs put semicolons between cells.
        let hasSemicolons = readings.cells.grid.separator == UInt8(ascii: ";")
        let usual: Amount.Mark = written == .comma && hasSemicolons ? .comma : .point
        let mark: Amount.Mark
        let isBorneOut: Bool
        if point.fit.readCount == comma.fit.readCount {
            (mark, isBorneOut) = (evidence.count == 1 ? evidence.first ?? usual : usual, evidence == [usual])
        } else if point.fit.readCount > comma.fit.readCount {
            (mark, isBorneOut) = (.point, usual == .point)
        } else {
            // Points that only ever group digits may be those of a network address.
            (mark, isBorneOut) = (.comma, comma.hasFractions)
        }
        let role = mark == written ? "a decimal mark" : "a separator of thousands"
        return (
            mark == .comma ? comma : point, isBorneOut ? nil : "the \(written) in \(sample.text) was read as \(role)"
        )
    }
}

extension Amount.Mark {
    /// The name of the order in which numbers with this mark sort by their value.
    var collation: String { "\(self)_numbers" }
}
