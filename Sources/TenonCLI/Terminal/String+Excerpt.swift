extension String {
    /// The start of the text, on one line.
    func excerpt(_ limit: Int = 60) -> String {
        prefix(limit).split(whereSeparator: \.isNewline).joined(separator: " ⏎ ")
            + (dropFirst(limit).isEmpty ? "" : "…")
    }
}
