import Glibc

/// What a workbook's number stands for. Only its cell's format tells a date from a count.
enum NumberFormat: Equatable {
    case number
    /// A code such as a postal one, which is shown with zeros in front.
    case padded(width: Int)
    case money(symbol: Character)
    case percentage
    case date(showsTime: Bool)
    /// A time of day, or a length of time.
    case time

    init(builtIn id: Int) {
        switch id {
        case 9, 10: self = .percentage
        case 14...17, 27...31, 34...36, 50...58: self = .date(showsTime: false)
        case 22: self = .date(showsTime: true)
        case 18...21, 32, 33, 45...47: self = .time
        default: self = .number
        }
    }

    init(code: String) {
        // Quoted and escaped text, colours, locales and exponents have letters that mean nothing here.
        let letters = code.lowercased().replacing(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am\/pm/, with: "")
        let hasTime = letters.contains("h") || letters.contains("s") || letters.contains("[m")
        if letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasTime) {
            self = .date(showsTime: hasTime)
        } else if hasTime {
            self = .time
        } else if letters.contains("%") {
            self = .percentage
        } else if let symbol = code.replacing("[$", with: "").first(where: \.isCurrencySymbol) {
            // A dollar sign after a bracket only opens the name of a currency or a locale.
            self = .money(symbol: symbol)
        } else {
            self = code.count > 1 && code.allSatisfy { $0 == "0" } ? .padded(width: min(code.count, 30)) : .number
        }
    }

    func text(of number: Double, startsIn1904: Bool) -> String {
        // No date lies beyond the year 9999.
        let seconds = (0..<2_958_466).contains(number) ? Int((number * 86_400).rounded()) : nil
        switch (self, seconds) {
        case (.money(let symbol), _): return "\(symbol)\(Self.number.text(of: number, startsIn1904: false))"
        case (.time, _?):
            let (seconds, thousandths) = Int((number * 86_400_000).rounded()).quotientAndRemainder(dividingBy: 1000)
            return Self.clock(seconds) + (thousandths == 0 ? "" : ".\(thousandths.padded(to: 3))")
        case (.date(let showsTime), let seconds?):
            // The count from 1900 has a 29 February that never was.
            var moment = seconds - (startsIn1904 ? 24_107 : number < 60 ? 25_568 : 25_569) * 86_400
            var parts = tm()
            gmtime_r(&moment, &parts)
            let day =
                "\(parts.tm_year + 1900)-\(Int(parts.tm_mon + 1).padded(to: 2))-\(Int(parts.tm_mday).padded(to: 2))"
            return showsTime || seconds % 86_400 != 0 ? "\(day) \(Self.clock(seconds % 86_400))" : day
        default:
            guard abs(number) < 1e15, let whole = Int(exactly: number) else { return String(number) }
            if case .padded(let width) = self, whole >= 0 { return whole.padded(to: width) }
            return String(whole)
        }
    }

    private static func clock(_ seconds: Int) -> String {
        [seconds / 3600, seconds / 60 % 60, seconds % 60].map { $0.padded(to: 2) }.joined(separator: ":")
    }
}

extension Int {
    func padded(to width: Int) -> String {
        let digits = String(self)
        return String(repeating: "0", count: Swift.max(width - digits.utf8.count, 0)) + digits
    }
}
