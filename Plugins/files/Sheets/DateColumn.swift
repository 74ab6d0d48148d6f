/// Rewrites a column of dates with the year first, since SQL sorts and compares them as text.
enum DateColumn {
    /// The places of the year, month and day among a date's three parts.
    private typealias Order = (year: Int, month: Int, day: Int)

    private static let orders: [Order] = [(0, 1, 2), (2, 1, 0), (2, 0, 1)]
    private static let months: [String] = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]

    /// Whether a cell starts with something like a date that does not sort.
    static func isUnsortable(_ cell: String) -> Bool {
        cell.contains(/^(\d{1,2}[.\/\-]\d{1,2}[.\/\-]\d{2,4}|\d{4}[.\/]\d{1,2}[.\/]\d{1,2})\b/)
            || cell.contains(
                /^(\d{1,2}(st|nd|rd|th)?[ .\-]+\p{L}{3,}|\p{L}{3,}\.? \d{1,2}(st|nd|rd|th)?)[ .,\-]+\d{2,4}\b/)
    }

    /// The cells as YYYY-MM-DD, if all are dates and can be read in only one way.
    static func sortable(_ cells: [String?]) -> [String?]? {
        let readings = orders.map { order in cells.map { $0.flatMap { date(in: $0, order: order) } } }
        let whole = Set(readings.filter { reading in zip(cells, reading).allSatisfy { $0 == nil || $1 != nil } })
        return whole.count == 1 ? whole.first : nil
    }

    private static func date(in cell: String, order: Order) -> String? {
        let parts = cell.lowercased().split { !$0.isLetter && !$0.isNumber }
        guard parts.count == 3, let year = Int(parts[order.year]), (1000...9999).contains(year),
            let month = month(named: parts[order.month]), (1...12).contains(month),
            let day = Int(parts[order.day].prefix(while: \.isNumber)), (1...31).contains(day)
        else { return nil }
        return "\(year)-\(String(100 + month).suffix(2))-\(String(100 + day).suffix(2))"
    }

    private static func month(named name: Substring) -> Int? {
        Int(name) ?? months.firstIndex { name.count > 2 && $0.hasPrefix(name) }.map { $0 + 1 }
    }
}
