import PluginSQL
import TenonSDK

extension Database {
    /// Adds the ways in which a query can say how a column of text is to be read.
    func defineSheetFunctions() {
        define("number", argumentCounts: 1...2) { arguments in
            guard let text = arguments[0].text else { return arguments[0] }
            let mark: Amount.Mark = arguments.dropFirst().first == .text(",") ? .comma : .point
            if let amount = Amount(Cell(text.utf8), mark: mark) { return amount.value }
            guard Amount(Cell(text.utf8), mark: mark.other) != nil else { return .null }
            throw ToolFailure(
                "\(arguments[0].literal) has another decimal mark. Write number(x\(mark == .point ? ", ','" : ""))")
        }
        define("iso_date", argumentCounts: 2...2) { arguments in
            guard let order = arguments[1].text.flatMap({ WrittenDate.Order(rawValue: $0.lowercased()) }) else {
                throw ToolFailure("iso_date takes 'dmy', 'mdy' or 'ymd' as its second argument")
            }
            guard let date = arguments[0].text.flatMap({ WrittenDate(Cell($0.utf8)) }) else { return .null }
            guard let iso = date.iso(in: order) else {
                throw ToolFailure("\(arguments[0].literal) is no date in the order '\(order.rawValue)'")
            }
            return .text(iso.text)
        }
        for mark in [Amount.Mark.point, .comma] {
            defineCollation(mark.collation) { left, right in
                let (first, second) = (Amount(left, mark: mark)?.real, Amount(right, mark: mark)?.real)
                return first == second
                    ? left.lexicographicallyPrecedes(right) : first ?? -.infinity < second ?? -.infinity
            }
        }
    }
}
