import TenonJSON

/// What one change overwrites and what it writes, from the first byte that differs.
///
/// Stored, it is a line of JSON and then the two tails.
struct SavedCopy {
    private static let version: Int = 1

    /// The name of its own file.
    let name: String
    /// The file that was changed.
    let path: String
    let offset: Int
    let oldTail: ArraySlice<UInt8>
    let newTail: ArraySlice<UInt8>

    init(name: String, path: String, old: [UInt8], new: [UInt8]) {
        self.name = name
        self.path = path
        offset = old.commonPrefixCount(with: new)
        (oldTail, newTail) = (old[offset...], new[offset...])
    }

    /// Gives `nil` for a copy that was not written to its end.
    init?(name: String, stored: [UInt8]) {
        let line = stored.prefix { $0 != 0x0A }
        let tails = stored.dropFirst(line.count + 1)
        guard let head = try? JSON(parsing: line), head["version"]?.int == Self.version,
            let path = head["path"]?.string,
            let offset = head["offset"]?.int, offset >= 0, let count = head["old"]?.int,
            (0...tails.count).contains(count),
            head["new"]?.int == tails.count - count
        else { return nil }
        (self.name, self.path, self.offset) = (name, path, offset)
        (oldTail, newTail) = (tails.prefix(count), tails.dropFirst(count))
    }

    var stored: [UInt8] {
        let head: JSON = [
            "version": JSON(Self.version), "path": .string(path), "offset": JSON(offset), "old": JSON(oldTail.count),
            "new": JSON(newTail.count),
        ]
        return Array((head.text() + "\n").utf8) + oldTail + newTail
    }

    /// Whether a file is part old and part new, and holds nothing else.
    func isTorn(_ bytes: [UInt8]) -> Bool {
        let tail = bytes.dropFirst(offset)
        guard bytes.count >= offset + min(oldTail.count, newTail.count), tail != oldTail, tail != newTail else {
            return false
        }
        return tail.enumerated().allSatisfy { $1 == oldTail.dropFirst($0).first || $1 == newTail.dropFirst($0).first }
    }

    func restore(_ file: OpenFile) throws {
        try file.truncate(to: offset + oldTail.count)
        try file.write(oldTail, at: offset)
        try file.synchronize()
    }
}
