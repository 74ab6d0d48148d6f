extension String {
    /// The text with spaces after it, to fill a column.
    package func padded(to width: Int) -> String { self + String(repeating: " ", count: max(width - count, 0)) }
}
