import TenonSDK

/// A CSV file as a table, read as spreadsheets really save it: with any separator, a title, and formatted amounts.
struct Sheet {
    struct Column {
        /// The heading, in a form that SQL takes without quotes.
        let name: String
        let isNumeric: Bool
    }

    /// One row of the file, which may span lines.
    private struct Record {
        let line: Int
        var cells: [String]
    }

    private static let separators: [Character] = [",", ";", "\t", "|"]
    private static let maximumColumns: Int = 2_000

    private(set) var columns: [Column] = []
    /// Nil stands for an empty cell.
    private(set) var rows: [[String?]]
    /// What was left out or may mislead, for the model to know.
    private(set) var notes: [String] = []

    init(lines: [String], name: String) throws {
        let separator = Self.separator(of: lines)
        let records = try Self.records(in: lines, separator: separator, name: name)
        // A title is a row of one cell, above rows of several.
        let start = records.firstIndex { $0.cells.count { !$0.isEmpty } > 1 } ?? 0
        guard records.indices.contains(start) else { throw ToolFailure("\(name) is empty.") }
        let headings = records[start].cells
        guard headings.count <= Self.maximumColumns else {
            throw ToolFailure("\(name) has more than \(Self.maximumColumns) columns.")
        }
        if start > 0 {
            notes.append("[The headings are on line \(records[start].line). What is above them was left out.]")
        }
        rows = try records[(start + 1)...].map { record in
            guard record.cells.dropFirst(headings.count).allSatisfy(\.isEmpty) else {
                throw ToolFailure(
                    "Line \(record.line) of \(name) has more cells than there are headings. Read it with read_file.")
            }
            return headings.indices.map {
                $0 < record.cells.count && !record.cells[$0].isEmpty ? record.cells[$0] : nil
            }
        }
        for (index, heading) in headings.enumerated() { addColumn(at: index, heading: heading) }
        dropTotal()
    }

    /// Leaves out a last row that is labelled as a total and is one, since any sum would count it again.
    private mutating func dropTotal() {
        guard rows.count > 2, let last = rows.last,
            last.contains(where: { $0?.contains(/(?i)total|\bsum|gesamt/) == true })
        else { return }
        let isSum = columns.indices.contains { index in
            guard let total = last[index].flatMap(Double.init) else { return false }
            return abs(rows.dropLast().compactMap { $0[index].flatMap(Double.init) }.reduce(0, +) - total) < 0.01
        }
        if isSum { rows.removeLast() }
        notes.append(isSum ? "[The last row is a total, and was left out.]" : "[The last row may be a total.]")
    }

    /// Whether most lines have the separator, as those of a table do and those of a note do not.
    static func isRegular(_ lines: [String]) -> Bool {
        let separator = separator(of: lines)
        return lines.count { $0.contains(separator) } * 2 > lines.count { !$0.isEmpty }
    }

    /// Names a column, and makes its amounts plain numbers if most of its cells are amounts.
    private mutating func addColumn(at index: Int, heading: String) {
        var name = heading.split { !$0.isLetter && !$0.isNumber }.joined(separator: "_")
        while name.isEmpty || columns.contains(where: { $0.name.lowercased() == name.lowercased() }) {
            name += name.isEmpty ? "column_\(index + 1)" : "_\(index + 1)"
        }
        let cells = rows.compactMap { $0[index] }
        let point: Character = cells.contains(where: Self.hasDecimalComma) ? "," : "."
        let amounts = rows.map { $0[index].flatMap { Self.amount(in: $0, point: point) } }
        let count = amounts.count { $0 != nil }
        columns.append(Column(name: name, isNumeric: count * 2 > cells.count))
        guard count * 2 > cells.count else {
            if cells.count(where: { $0.contains(/^\d{1,2}[.\/\-]\d{1,2}[.\/\-]\d{2,4}\b/) }) * 2 > cells.count {
                notes.append(
                    "[The dates under \(name) do not start with the year, so they do not sort or compare by time.]")
            } else if count > 0, cells.count(where: { $0.contains(where: \.isNumber) }) * 2 > cells.count {
                notes.append("[\(cells.count - count) of the cells under \(name) are not numbers.]")
            }
            return
        }
        for row in rows.indices { rows[row][index] = amounts[row] ?? rows[row][index] }
        if count < cells.count { notes.append("[\(cells.count - count) of the cells under \(name) are not numbers.]") }
        if let amount = Self.amount(in: heading, point: point), !(1900...2100).contains(Int(amount) ?? 0) {
            notes.append("[The first row was taken for headings, although it has the number \(heading).]")
        }
    }

    private static func hasDecimalComma(_ cell: String) -> Bool {
        guard let mark = cell.lastIndex(where: { $0 == "," || $0 == "." }), cell[mark] == "," else { return false }
        let decimals = cell[mark...].dropFirst().prefix(while: \.isNumber).count
        return decimals > 0 && decimals != 3 && amount(in: cell, point: ",") != nil
    }

    /// A cell such as `$1,200.50` as a plain number. Digits after a zero are a code, and stay text.
    private static func amount(in cell: String, point: Character) -> String? {
        let marks: Set<Character> = [point == "." ? "," : ".", "%", "'"]
        var plain = cell.filter { !$0.isCurrencySymbol && !$0.isWhitespace }
        // Accounts write a loss in brackets, or with its sign behind it.
        if let loss = plain.wholeMatch(of: /−(.+)|\((.+)\)|(.+)-/) { plain = "-" + (loss.1 ?? loss.2 ?? loss.3 ?? "") }
        let parts = plain.split(separator: point, omittingEmptySubsequences: false)
        let groups = parts[0].split(whereSeparator: marks.contains)
        guard groups.dropFirst().allSatisfy({ $0.count == 3 }) else { return nil }
        let text = ([groups.joined()] + parts.dropFirst().map { $0.filter { $0 != "%" } }).joined(separator: ".")
        let isCode = text.first == "+" || (text.first == "0" && text.dropFirst().first?.isNumber == true)
        return !isCode && text.last?.isNumber == true && !text.contains("x") && Double(text) != nil ? text : nil
    }

    /// The separator that gives the most of the first lines one number of cells. A comma loses a tie, as it may be a decimal one.
    private static func separator(of lines: [String]) -> Character {
        let unquoted = lines.prefix(30).map { line in
            line.split(separator: "\"", omittingEmptySubsequences: false).enumerated().filter { $0.offset % 2 == 0 }
                .map(\.element).joined()
        }
        func agreement(_ separator: Character) -> Int {
            let counts = unquoted.map { $0.count { $0 == separator } }.filter { $0 > 0 }
            return Dictionary(grouping: counts, by: \.self).values.map(\.count).max() ?? 0
        }
        return separators.reversed().max { agreement($0) < agreement($1) }.flatMap { agreement($0) > 0 ? $0 : nil }
            ?? ","
    }

    /// Splits as RFC 4180 does, and leaves out rows that hold nothing.
    private static func records(in lines: [String], separator: Character, name: String) throws -> [Record] {
        var records: [Record] = []
        var open: Record?
        for (number, line) in zip(1..., lines) {
            var isQuoted = open != nil
            var hasJustClosed = false
            var record = open.take() ?? Record(line: number, cells: [""])
            for character in line {
                let last = record.cells.count - 1
                let mayOpen = hasJustClosed || record.cells[last].allSatisfy(\.isWhitespace)
                if character == "\"", isQuoted || mayOpen {
                    if hasJustClosed { record.cells[last].append(character) }
                    hasJustClosed = isQuoted
                    isQuoted.toggle()
                    continue
                }
                hasJustClosed = false
                if character == separator, !isQuoted {
                    record.cells.append("")
                } else {
                    record.cells[last].append(character)
                }
            }
            if isQuoted {
                record.cells[record.cells.count - 1] += "\n"
                open = record
            } else {
                record.cells = record.cells.map(\.trimmed)
                if record.cells.contains(where: { !$0.isEmpty }) { records.append(record) }
            }
        }
        if let open {
            throw ToolFailure(
                "A quotation mark on line \(open.line) of \(name) is never closed. Read it with read_file.")
        }
        return records
    }
}

extension String {
    fileprivate var trimmed: String {
        lastIndex { !$0.isWhitespace }.map { String(self[...$0].drop(while: \.isWhitespace)) } ?? ""
    }
}
