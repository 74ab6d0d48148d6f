import PluginSQL

/// A number as people write it in a cell, such as `1.200,50 €` or `(4)`.
struct Amount {
    /// The decimal mark. The other one may group thousands.
    enum Mark: UInt8 {
        case point = 0x2E
        case comma = 0x2C

        var other: Mark { self == .point ? .comma : .point }
    }

    /// Letters before a number make it a code, unless they are one of these.
    private static let currencies: Set<String> = Set(
        """
        USD EUR GBP JPY CNY RMB CHF CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON BGN RUB UAH TRY INR PKR BDT IDR MYR SGD \
        HKD TWD KRW THB VND PHP BRL MXN ARS CLP COP PEN ZAR NGN KES EGP AED SAR ILS kr kr. Kr Kr. Fr. Rs Rs. Rp RM
        """.split(separator: " ").map(String.init))
    private static let powersOfTen: [Double] = Array(sequence(first: 1.0) { $0 * 10 }.prefix(23))

    private(set) var real: Double = 0
    /// Nil unless it is written as a whole number.
    private(set) var integer: Int?
    private(set) var unit: String = ""
    private(set) var decimalCount: Int = 0
    private(set) var hasTrailingZero: Bool = false
    private(set) var hasPlus: Bool = false
    /// Whether SQLite reads the text as the same number.
    private(set) var isPlain: Bool = true
    /// Whether the number would lose something of the text, as with `007`, `5a` or twenty digits.
    private(set) var isCode: Bool = false

    var value: Value { integer.map(Value.integer) ?? .real(real) }

    var isMoney: Bool { unit.contains(where: \.isCurrencySymbol) || Self.currencies.contains(unit) }

    init?(_ written: Cell, mark: Mark) {
        guard written.count <= 80 else { return nil }
        let isASCII = written.allSatisfy { $0 < 0x80 }
        let cell = isASCII ? written : written.narrowed
        guard var start = cell.firstIndex(where: \.isDigit), let last = cell.lastIndex(where: \.isDigit) else {
            return nil
        }
        if start > cell.startIndex, cell[start - 1] == mark.rawValue, cell[..<(start - 1)].last?.isLetter != true {
            start -= 1
        }
        isPlain = isASCII
        guard readDigits(cell[start...last], mark: mark) else { return nil }
        if start > cell.startIndex || last + 1 < cell.endIndex {
            guard readSignAndUnit(before: cell[..<start], after: cell[(last + 1)...]) else { return nil }
        }
    }

    private mutating func readDigits(_ text: Cell, mark: Mark) -> Bool {
        var (significand, digitCount, groupLength, index) = (0, 0, 0, text.startIndex)
        var grouping: UInt8?
        var isFraction = false
        var hasWholeGroups: Bool { grouping == nil || groupLength == 3 }
        while index < text.endIndex, text[index] | 0x20 != UInt8(ascii: "e") {
            let byte = text[index]
            if byte.isDigit {
                if digitCount > 0 || byte != 0x30 { digitCount += 1 }
                significand = significand &* 10 &+ Int(byte - 0x30)
                if isFraction { decimalCount += 1 } else { groupLength += 1 }
            } else if byte == mark.rawValue, !isFraction {
                isFraction = true
            } else {
                // In India, all groups but the last have two digits.
                let fits = grouping == nil ? groupLength <= 3 : groupLength == 3 || (groupLength == 2 && byte == 0x2C)
                guard !isFraction, byte == mark.other.rawValue || byte == 0x20 || byte == 0x27,
                    byte == grouping ?? byte,
                    fits, text.first != 0x30
                else { return false }
                (grouping, groupLength) = (byte, 0)
            }
            index += 1
        }
        guard hasWholeGroups else { return false }
        let exponent = text[index...].dropFirst()
        hasTrailingZero = isFraction && text[index - 1] == 0x30
        isPlain = isPlain && grouping == nil && (!isFraction || mark == .point)
        isCode = text.first == 0x30 && groupLength > 1
        if exponent.isEmpty, digitCount <= (isFraction ? 15 : 18), decimalCount < Self.powersOfTen.count {
            (real, integer) = (Double(significand) / Self.powersOfTen[decimalCount], isFraction ? nil : significand)
            return true
        }
        // Programs write an exponent with a sign or after a fraction. 12E3 is a code.
        guard exponent.isEmpty || isFraction || exponent.first?.isDigit == false else { return false }
        let digits = text[..<index].filter { $0 != grouping }.map { $0 == mark.rawValue ? 0x2E : $0 } + text[index...]
        guard let number = Double(digits[...].text), number.isFinite else { return false }
        (real, integer, hasTrailingZero) = (number, Int(digits[...].text), false)
        // Programs print a fraction to 17 digits or more, which does not make it a code.
        isCode =
            isCode || (!isFraction && exponent.isEmpty && integer == nil)
            || (isFraction && exponent.isEmpty && number >= 1e13)
        return true
    }

    private mutating func readSignAndUnit(before: Cell, after: Cell) -> Bool {
        let signs = (before + after).filter { "+-()".utf8.contains($0) }.text
        guard ["", "+", "-", "()"].contains(signs), !after.contains(UInt8(ascii: "+")),
            !after.contains(UInt8(ascii: "("))
        else { return false }
        let words = [before, after].map { $0.split { " +-()".utf8.contains($0) }.map(\.text) }
        guard words[0].count + words[1].count <= 1 else { return false }
        if let prefix = words[0].first {
            unit = prefix
            guard isMoney else { return false }
        } else if let suffix = words[1].first {
            // In 4-door, the hyphen is no sign.
            guard after.first != UInt8(ascii: "-") || suffix.contains(where: \.isCurrencySymbol) else { return false }
            unit = suffix
            let isWord = after.first == 0x20 && suffix.first?.isLetter == true
            isCode = isCode || !(isWord || suffix.first == "%" || suffix.first == "°" || isMoney)
        }
        hasPlus = signs == "+"
        isPlain = isPlain && after.isEmpty && before.count == 1 && unit.isEmpty
        if signs == "-" || signs == "()" { (real, integer) = (0 - real, integer.map { -$0 }) }
        return true
    }
}

extension Cell {
    /// The cell with ASCII in place of full-width forms, and of typesetters' signs and spaces.
    var narrowed: Cell {
        let scalars = text.unicodeScalars.map { scalar -> Unicode.Scalar in
            switch scalar.value {
            case 0xFF01...0xFF5E: Unicode.Scalar(UInt8(scalar.value - 0xFEE0))
            case 0x2212, 0x2013: "-"
            case 0xA0, 0x2009, 0x202F, 0x3000: " "
            case 0x2019: "'"
            default: scalar
            }
        }
        return Cell(String(String.UnicodeScalarView(scalars)).utf8)
    }
}
