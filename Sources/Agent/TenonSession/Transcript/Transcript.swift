/// The record of a conversation: instructions, prompts, tool calls with their outputs, and responses.
public struct Transcript: Sendable, Equatable, RandomAccessCollection, MutableCollection, RangeReplaceableCollection {
    /// The entries, oldest first.
    public private(set) var entries: [Entry]

    /// Creates an empty transcript.
    public init() { entries = [] }

    /// Creates a transcript from entries.
    public init(entries: some Sequence<Entry>) { self.entries = Array(entries) }

    /// The position of the first entry.
    public var startIndex: Int { 0 }
    /// The position after the last entry.
    public var endIndex: Int { entries.count }

    /// The entry at a position.
    public subscript(position: Int) -> Entry {
        get { entries[position] }
        set { entries[position] = newValue }
    }

    /// Replaces a run of entries.
    public mutating func replaceSubrange(_ range: Range<Int>, with newEntries: some Collection<Entry>) {
        entries.replaceSubrange(range, with: newEntries)
    }

    /// Everything after the leading instructions, which a write keeps.
    public var history: HistoryView {
        get { HistoryView(entries[historyStart...]) }
        set { entries.replaceSubrange(historyStart..., with: newValue) }
    }

    /// The leading instructions entry.
    package var instructions: Instructions? {
        get { if case .instructions(let instructions) = first { instructions } else { nil } }
        set { entries.replaceSubrange(..<historyStart, with: newValue.map { [.instructions($0)] } ?? []) }
    }

    private var historyStart: Int { instructions == nil ? 0 : 1 }
}
