extension Sheet {
    private static let totalWords: Set<String> = [
        "total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "zwischensumme", "insgesamt", "totaal",
        "totale", "totalt", "totaux", "somme", "suma", "summa", "razem", "итого", "всего", "合计", "合計", "总计", "小计", "小計",
    ]
    /// In a longer table, only rows at its ends or with an empty cell are looked at for a label.
    private static let longestSearched: Int = 5_000

    /// The rows that look like totals, or like remarks under the table. They are rows all the same, since only the user knows.
    func doubtfulRows() -> [Int] {
        guard rows.count > 1 else { return [] }
        let remarks = rows.reversed().prefix { row in
            guard columns.count > 1, columns.dropFirst().allSatisfy({ grid[row, $0.index].isEmpty }) else {
                return false
            }
            let text = grid[row, columns[0].index]
            return grid.rows[row].followsGap || text.contains(UInt8(ascii: ":"))
                || text.split(separator: 0x20).count > 2
        }
        let data = rows.dropLast(remarks.count)
        let totals = data.filter { row in
            let isAtEnd = row == data.first || row == data.last
            let hasGaps = columns.contains { grid[row, $0.index].isEmpty }
            guard isAtEnd || hasGaps || rows.count <= Self.longestSearched else { return false }
            let labels = labels(of: row).filter { !Self.totalWords.isDisjoint(with: $0) }
            if labels.contains(where: { $0 == ["grand", "total"] || $0.count == 1 }) { return true }
            guard labels.isEmpty else { return hasGaps || sums(in: row, ofAtLeast: 2) > 0 }
            return isAtEnd
                && sums(in: row, ofAtLeast: hasGaps ? 2 : 3) * 2 >= max(columns.count { $0.numbers != nil }, 1)
        }
        return totals + (data.isEmpty ? [] : remarks.reversed())
    }

    /// The words of each short cell of text near the row's start.
    private func labels(of row: Int) -> [[String]] {
        columns.prefix(3).filter { $0.numbers == nil }.map { grid[row, $0.index] }
            .filter {
                $0.count <= 40
                    && $0.contains { $0 | 0x20 == UInt8(ascii: "t") || $0 | 0x20 == UInt8(ascii: "m") || $0 > 0x7F }
            }
            .map { $0.text.lowercased().split { !$0.isLetter }.map(String.init) }
    }

    /// In how many columns a row has the sum of the others, of which some must not be zero.
    private func sums(in row: Int, ofAtLeast count: Int) -> Int {
        columns.count { column in
            guard let survey = column.numbers, survey.nonzeroCount > count,
                let amount = Amount(grid[row, column.index], mark: survey.mark)
            else { return false }
            return amount.real != 0 && abs(2 * amount.real - survey.sum) < 0.005
        }
    }
}
