/// A column as it reads with one decimal mark.
struct NumberSurvey {
    let mark: Amount.Mark
    private(set) var fit = ColumnCells.Fit()
    private(set) var unit: String = ""
    private(set) var hasFractions: Bool = false
    private(set) var sum: Double = 0
    private(set) var nonzeroCount: Int = 0
    /// Why the column cannot be numbers without loss.
    private(set) var objection: String?

    init(of cells: ColumnCells, mark: Amount.Mark) {
        self.mark = mark
        var traits = Traits()
        fit = cells.fit { row, cell in
            guard let amount = Amount(cell, mark: mark) else { return false }
            traits.add(amount, row: row)
            sum += amount.real
            if amount.real != 0 { nonzeroCount += 1 }
            return true
        }
        (unit, hasFractions) = (traits.unit?.text ?? "", traits.hasFractions)
        let rows = fit.firstMiss.map { [$0] } ?? traits.conflict
        objection = rows.isEmpty ? nil : rows.sorted().map(cells.citation).joined(separator: " and ")
    }

    /// The first row of each kind that may keep a column from being numbers.
    private struct Traits {
        var hasFractions: Bool = false
        var unit: (text: String, row: Int)?
        private var otherUnit: Int?
        private var noUnit: Int?
        private var code: Int?
        private var plus: Int?
        private var long: Int?
        private var hasNegatives: Bool = false
        private var isPlain: Bool = true
        private var fewestDecimals: (count: Int, row: Int) = (.max, 0)
        private var mostDecimalsToZero: (count: Int, row: Int) = (0, 0)

        mutating func add(_ amount: Amount, row: Int) {
            if amount.unit.isEmpty {
                if amount.real != 0 { noUnit = noUnit ?? row }
            } else if let unit {
                if unit.text != amount.unit { otherUnit = otherUnit ?? row }
            } else {
                unit = (amount.unit, row)
            }
            if amount.isCode { code = code ?? row }
            if amount.hasPlus { plus = plus ?? row }
            if amount.integer?.magnitude ?? 0 > 1 << 53 { long = long ?? row }
            hasFractions = hasFractions || amount.integer == nil
            hasNegatives = hasNegatives || amount.real < 0
            isPlain = isPlain && amount.isPlain
            if amount.decimalCount > 0, amount.decimalCount < fewestDecimals.count {
                fewestDecimals = (amount.decimalCount, row)
            }
            if amount.hasTrailingZero, amount.decimalCount > mostDecimalsToZero.count {
                mostDecimalsToZero = (amount.decimalCount, row)
            }
        }

        /// The rows that would lose something as numbers.
        var conflict: [Int] {
            if let code { return [code] }
            if let unit, let otherUnit { return [unit.row, otherUnit] }
            // A currency sign is often left out of some cells, but 5% and 0.05 are on different scales.
            if let unit, let noUnit, !unit.text.contains(where: \.isCurrencySymbol) { return [unit.row, noUnit] }
            // Without losses or fractions beside it, a plus is part of a telephone number.
            if let plus, !hasNegatives, !hasFractions { return [plus] }
            if let long, hasFractions { return [long] }
            // Beside 1.9, the version 1.10 is not 1.1.
            let mayBeVersions = isPlain && !hasNegatives && fewestDecimals.count < mostDecimalsToZero.count
            return mayBeVersions ? [fewestDecimals.row, mostDecimalsToZero.row] : []
        }
    }
}
