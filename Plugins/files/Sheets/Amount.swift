/// Reads numbers as spreadsheets format them.
enum Amount {
    static func isOne(_ cell: String) -> Bool { plain(cell, point: hasDecimalComma(cell) ? "," : ".") != nil }

    static func hasDecimalComma(_ cell: String) -> Bool {
        guard let mark = cell.lastIndex(where: { $0 == "," || $0 == "." }), cell[mark] == "," else { return false }
        let decimals = cell[mark...].dropFirst().prefix(while: \.isNumber).count
        return decimals > 0 && decimals != 3 && plain(cell, point: ",") != nil
    }

    /// A cell such as `$1,200.50` as a plain number. Digits after a zero are a code, and stay text.
    static func plain(_ cell: String, point: Character) -> String? {
        let marks: Set<Character> = [point == "." ? "," : ".", "%", "'"]
        var plain = String(cell.map(narrowed)).filter { !$0.isCurrencySymbol && !$0.isWhitespace }
        // Accounts write a loss in brackets, or with its sign behind it.
        if let loss = plain.wholeMatch(of: /−(.+)|\((.+)\)|(.+)-/) { plain = "-" + (loss.1 ?? loss.2 ?? loss.3 ?? "") }
        let parts = plain.split(separator: point, omittingEmptySubsequences: false)
        let groups = parts[0].split(whereSeparator: marks.contains)
        guard groups.dropFirst().allSatisfy({ $0.count == 3 }) else { return nil }
        let text = ([groups.joined()] + parts.dropFirst().map { $0.filter { $0 != "%" } }).joined(separator: ".")
        let isCode = text.first == "+" || (text.first == "0" && text.dropFirst().first?.isNumber == true)
        return !isCode && text.last?.isNumber == true && !text.contains("x") && Double(text) != nil ? text : nil
    }

    /// The ASCII form of a full-width digit or sign, as East Asian keyboards type them.
    private static func narrowed(_ character: Character) -> Character {
        guard let code = character.unicodeScalars.first?.value, (0xFF01...0xFF5E).contains(code) else {
            return character
        }
        return Character(Unicode.Scalar(UInt8(code - 0xFEE0)))
    }
}
