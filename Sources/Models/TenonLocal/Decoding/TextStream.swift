/// Turns bytes into text as they arrive, holding back a character until all of its bytes are there.
struct TextStream {
    private var held: [UInt8] = []

    mutating func read(_ bytes: some Sequence<UInt8>) -> String {
        held += bytes
        let whole: ArraySlice<UInt8> = held[...].wholeCharacters
        defer { held.removeFirst(whole.count) }
        return String(decoding: whole, as: UTF8.self)
    }
}

extension ArraySlice<UInt8> {
    /// These bytes without an unfinished UTF-8 sequence at their end.
    var wholeCharacters: Self {
        guard let lead = suffix(3).lastIndex(where: { !UTF8.isContinuation($0) }) else { return self }
        return (~self[lead]).leadingZeroBitCount > endIndex - lead ? self[..<lead] : self
    }
}
