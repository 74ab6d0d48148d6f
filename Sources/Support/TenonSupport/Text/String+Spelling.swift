extension String {
    /// The candidate that this is most likely a misspelling of, if any is close.
    package func nearest(in candidates: some Sequence<String>) -> String? {
        let typed: [Character] = Array(lowercased().prefix(100))
        return candidates.map { (word: $0, distance: Self.distance(typed, Array($0.lowercased().prefix(100)))) }
            .filter { $0.distance <= Swift.max(1, typed.count / 3) || (typed.count > 3 && $0.word.hasPrefix(self)) }
            .min { $0.distance < $1.distance }?.word
    }

    /// " Did you mean 'x'?" to end an error message with, or nothing when no candidate is close.
    package func suggestion(from candidates: some Sequence<String>) -> String {
        nearest(in: candidates).map { " Did you mean '\($0)'?" } ?? ""
    }

    /// The edit distance, where swapping two neighbours is one edit.
    private static func distance(_ left: [Character], _ right: [Character]) -> Int {
        var rows: [[Int]] = [Array(0...right.count)]
        for (i, letter) in left.enumerated() {
            var row: [Int] = [i + 1]
            for (j, other) in right.enumerated() {
                var cost = Swift.min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (letter == other ? 0 : 1))
                if i > 0, j > 0, letter == right[j - 1], left[i - 1] == other {
                    cost = Swift.min(cost, rows[i - 1][j - 1] + 1)
                }
                row.append(cost)
            }
            rows.append(row)
        }
        return rows[left.count][right.count]
    }
}
