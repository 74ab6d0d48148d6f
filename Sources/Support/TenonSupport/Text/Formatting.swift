extension Double {
    /// The number with exactly this many decimals, the same in every locale.
    package func fixed(_ decimals: Int) -> String {
        let scale: Double = (0..<decimals).reduce(1) { scale, _ in scale * 10 }
        guard let scaled = Int(exactly: (self * scale).rounded()) else { return description }
        let digits = String(scaled.magnitude)
        let padded = String(repeating: "0", count: Swift.max(decimals + 1 - digits.count, 0)) + digits
        return (scaled < 0 ? "-" : "") + padded.dropLast(decimals) + (decimals > 0 ? "." + padded.suffix(decimals) : "")
    }
}

extension String {
    /// The text with spaces after it, to fill a column.
    package func padded(to width: Int) -> String { self + String(repeating: " ", count: max(width - count, 0)) }

    /// The start of the text, on one line.
    package func excerpt(_ limit: Int = 60) -> String {
        prefix(limit).split(whereSeparator: \.isNewline).joined(separator: " ⏎ ")
            + (dropFirst(limit).isEmpty ? "" : "…")
    }
}
