extension Transcript {
    /// The entries that follow a transcript's instructions.
    public struct HistoryView: Sendable, Equatable, RandomAccessCollection, MutableCollection,
        RangeReplaceableCollection,
        ExpressibleByArrayLiteral
    {
        /// A position in the history. It is not a position in the transcript.
        public struct Index: Sendable, Hashable, Strideable {
            fileprivate let offset: Int

            /// The number of entries from here to another position.
            public func distance(to other: Index) -> Int { other.offset - offset }
            /// The position some entries further on.
            public func advanced(by count: Int) -> Index { Index(offset: offset + count) }
        }

        private var entries: ArraySlice<Entry>

        init(_ entries: ArraySlice<Entry>) { self.entries = entries }

        /// Creates an empty history.
        public init() { entries = [] }

        /// Creates a history from entries.
        public init(arrayLiteral entries: Entry...) { self.entries = entries[...] }

        /// The position of the first entry.
        public var startIndex: Index { Index(offset: entries.startIndex) }
        /// The position after the last entry.
        public var endIndex: Index { Index(offset: entries.endIndex) }

        /// The entry at a position.
        public subscript(position: Index) -> Entry {
            get { entries[position.offset] }
            set { entries[position.offset] = newValue }
        }

        /// A run of entries, which keep their positions.
        public subscript(range: Range<Index>) -> HistoryView {
            get { HistoryView(entries[range.lowerBound.offset..<range.upperBound.offset]) }
            set { replaceSubrange(range, with: newValue) }
        }

        /// Replaces a run of entries.
        public mutating func replaceSubrange(_ range: Range<Index>, with newEntries: some Collection<Entry>) {
            entries.replaceSubrange(range.lowerBound.offset..<range.upperBound.offset, with: newEntries)
        }
    }
}
