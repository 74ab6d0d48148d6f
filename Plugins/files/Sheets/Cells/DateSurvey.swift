import PluginSQL

/// A column as it reads as dates.
struct DateSurvey {
    /// Nil unless every cell is a date, and the column has just one reading.
    private(set) var order: WrittenDate.Order?
    private(set) var notes: [String] = []

    init(of cells: ColumnCells, name: String) {
        var orders = WrittenDate.Order.allCases
        var zones: Set<Cell> = []
        var (isISO, ambiguous): (Bool, Cell?) = (true, nil)
        let fit = cells.fit { _, cell in
            guard let date = WrittenDate(cell), orders.contains(where: date.isValid) else { return false }
            orders.removeAll { !date.isValid(in: $0) }
            if ambiguous == nil, orders.count > 1, date.iso(in: orders[0]) != date.iso(in: orders[1]) {
                ambiguous = cell
            }
            if !date.zone.isEmpty { zones.insert(date.zone) }
            isISO = isISO && WrittenDate.startsAsISO(cell)
            return true
        }
        let warning = "The dates under \(name) are text, and do not sort or compare by time"
        let conversion = "iso_date(\(name.asSQLName), '\(orders[0].rawValue)')"
        if orders.count > 1, let ambiguous, fit.isMostly {
            notes = ["[\(warning): \(ambiguous.text) may have the day or the month first. Use \(conversion) or 'mdy'.]"]
        } else if fit.isWhole {
            order = orders[0]
            if !isISO { notes.append("[Here the dates under \(name) are written as YYYY-MM-DD.]") }
            if zones.count > 1 {
                notes.append("[\(name) has several time zones. Compare datetime(\(name.asSQLName)).]")
            }
        } else if let miss = fit.firstMiss, fit.isMostly {
            notes = ["[\(warning): \(cells.citation(of: miss)). Use \(conversion), which is NULL for such a cell.]"]
        } else if let miss = fit.firstMiss, Self.looksLikeDates(cells) {
            notes = ["[\(warning): \(cells.citation(of: miss)).]"]
        } else if let length = Self.lengthOfUnevenTimes(in: cells) {
            let padded = "substr('0' || \(name.asSQLName), -\(length))"
            notes = ["[The times under \(name) are text, so 9:30 comes after 10:00. Sort and compare \(padded).]"]
        }
    }

    /// The length of the longest, if the cells are times and only some have two digits before the colon.
    private static func lengthOfUnevenTimes(in cells: ColumnCells) -> Int? {
        var (leads, longest): (Set<Int>, Int) = ([], 0)
        let fit = cells.fit { _, cell in
            let lead = cell.prefix(while: \.isDigit).count
            guard (1...2).contains(lead), cell.dropFirst(lead).first == UInt8(ascii: ":") else { return false }
            leads.insert(lead)
            longest = max(longest, cell.count)
            return true
        }
        return fit.isMostly && leads.count > 1 ? longest : nil
    }

    private static func looksLikeDates(_ cells: ColumnCells) -> Bool {
        let sample = cells.rows.lazy.map { cells[$0] }.filter { !$0.isEmpty }.prefix(9)
        return sample.count { $0.contains(where: \.isDigit) && WrittenDate.isLikeOne($0.text) } * 2 > sample.count
    }
}
