import TenonSDK

/// Splits text into rows of cells, whatever its separator.
enum CSV {
    /// One row of the file, which may span lines.
    struct Record {
        let line: Int
        var cells: [String]
    }

    private static let separators: [Character] = [",", ";", "\t", "|"]

    /// Whether most lines have the separator, as those of a table do and those of a note do not.
    static func isRegular(_ lines: [String]) -> Bool {
        let separator = separator(of: lines)
        return lines.count { $0.contains(separator) } * 2 > lines.count { !$0.isEmpty }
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

    /// Splits as RFC 4180 does, and leaves out rows that hold nothing and the fence of a Markdown block.
    static func records(in lines: [String], name: String) throws -> [Record] {
        let separator = separator(of: lines)
        var records: [Record] = []
        var open: Record?
        for (number, line) in zip(1..., lines) where open != nil || !line.hasPrefix("```") {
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
