/// A date as people write it in a cell, perhaps with a time of day. Its parts may be in any order.
struct WrittenDate {
    enum Order: String, CaseIterable {
        case yearFirst = "ymd"
        case dayFirst = "dmy"
        case monthFirst = "mdy"
    }

    /// One of the three parts. A month's name has no digits.
    private struct Part {
        let number: Int
        let digitCount: Int
    }

    private static let months: [String] = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]

    private let parts: (Part, Part, Part)
    /// What follows the day in ISO 8601, with the space or the T before it.
    private var time: [UInt8] = []
    /// The offset from UTC, if there is one.
    private(set) var zone: Cell = []

    init?(_ cell: Cell) {
        var rest = cell
        guard cell.count <= 60, let first = Self.takePart(from: &rest), let second = Self.takePart(from: &rest),
            let third = Self.takePart(from: &rest)
        else { return nil }
        parts = (first, second, third)
        guard rest.isEmpty || readTime(rest) else { return nil }
    }

    func isValid(in order: Order) -> Bool { day(in: order) != nil }

    /// The date as YYYY-MM-DD, which SQL can sort and compare, and then its time.
    func iso(in order: Order) -> Cell? {
        guard let (year, month, day) = day(in: order) else { return nil }
        func digit(_ number: Int) -> UInt8 { UInt8(0x30 + number % 10) }
        var text: Cell = [
            digit(year / 1000), digit(year / 100), digit(year / 10), digit(year), 0x2D, digit(month / 10), digit(month),
            0x2D, digit(day / 10), digit(day),
        ]
        text += time
        return text
    }

    /// Whether a date is written as YYYY-MM-DD.
    static func startsAsISO(_ date: Cell) -> Bool {
        date.count >= 10 && date[date.startIndex + 4] == 0x2D && date[date.startIndex + 7] == 0x2D
            && date[date.startIndex].isDigit
            && date[date.startIndex + 5].isDigit
    }

    /// Whether text starts like a date, even one in another language or with two digits for its year.
    static func isLikeOne(_ text: String) -> Bool {
        text.starts(with: /(\d{1,2}([.\/\-])\d{1,2}\2(\d{2}|\d{4})|\d{4}[.\/\-]\d{1,2}[.\/\-]\d{1,2})\b/)
            || text.starts(
                with: /(\d{1,2}(st|nd|rd|th)?[ .\-]+\p{L}{3,}|\p{L}{3,}\.? \d{1,2}(st|nd|rd|th)?)[ .,\-]+\d{2,4}\b/)
    }

    private func day(in order: Order) -> (year: Int, month: Int, day: Int)? {
        let (year, month, day) =
            switch order {
            case .yearFirst: parts
            case .dayFirst: (parts.2, parts.1, parts.0)
            case .monthFirst: (parts.2, parts.0, parts.1)
            }
        guard year.digitCount == 4, month.digitCount <= 2, (1...2).contains(day.digitCount),
            (1...12).contains(month.number)
        else { return nil }
        let isLeap = year.number % 4 == 0 && (year.number % 100 != 0 || year.number % 400 == 0)
        let length = month.number == 2 ? (isLeap ? 29 : 28) : 30 + (month.number + month.number / 8) % 2
        return (1...length).contains(day.number) ? (year.number, month.number, day.number) : nil
    }

    private static func takePart(from rest: inout Cell) -> Part? {
        rest = rest.drop { $0 == 0x20 || (0x2C...0x2F).contains($0) }
        if let part = takeNumber(from: &rest) {
            if rest.first?.isLetter == true, ["st", "nd", "rd", "th"].contains(rest.prefix(2).text) {
                rest.removeFirst(2)
            }
            return part
        }
        let name = rest.prefix(while: \.isLetter)
        rest.removeFirst(name.count)
        let month = months.firstIndex { name.count > 2 && $0.utf8.starts(with: name) { $0 == $1 | 0x20 } }
        return month.map { Part(number: $0 + 1, digitCount: 0) }
    }

    private static func takeNumber(from rest: inout Cell) -> Part? {
        let digits = rest.prefix(while: \.isDigit)
        guard (1...4).contains(digits.count) else { return nil }
        rest = rest[digits.endIndex...]
        return Part(number: digits.reduce(0) { $0 * 10 + Int($1 - 0x30) }, digitCount: digits.count)
    }

    private mutating func readTime(_ text: Cell) -> Bool {
        var rest = text.drop { $0 == 0x20 || $0 == 0x2C || $0 == UInt8(ascii: "T") }
        guard var hour = Self.takeNumber(from: &rest)?.number, hour < 24, rest.first == UInt8(ascii: ":") else {
            return false
        }
        let minutes = rest.prefix { $0.isDigit || $0 == UInt8(ascii: ":") || $0 == UInt8(ascii: ".") }
        guard minutes.count == 3 || minutes.count >= 6 else { return false }
        rest = rest[minutes.endIndex...].drop { $0 == 0x20 }
        if rest.count == 2, case let half = rest.text.lowercased(), half == "am" || half == "pm" {
            (hour, rest) = (hour % 12 + (half == "pm" ? 12 : 0), [])
        }
        if rest.first == UInt8(ascii: "+") || rest.first == UInt8(ascii: "-") {
            let digits = rest.filter(\.isDigit)
            guard digits.count == 2 || digits.count == 4, rest.count <= 6 else { return false }
            zone = rest.prefix(1) + digits.prefix(2) + ":".utf8 + (digits.count == 2 ? [0x30, 0x30] : digits.suffix(2))
        } else if !rest.isEmpty {
            guard ["Z", "UTC", "GMT"].contains(rest.text) else { return false }
            zone = [UInt8(ascii: "Z")]
        }
        time = [
            text.first == UInt8(ascii: "T") ? UInt8(ascii: "T") : 0x20, UInt8(0x30 + hour / 10),
            UInt8(0x30 + hour % 10),
        ]
        time += minutes
        time += zone
        return true
    }
}
