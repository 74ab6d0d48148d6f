import PluginDocuments
import TenonSDK

/// A file as the text that `read_file` shows, and the way back to its bytes.
///
/// Its encoding, its byte-order mark and the end of each line that a change leaves alone stay as they are.
struct TextFile {
    /// New text for some of the bytes of ``text``.
    struct Replacement {
        let range: Range<Int>
        let text: [UInt8]
    }

    private enum LineEnd {
        case unix, windows, classicMac

        var bytes: [UInt8] { self == .unix ? [0x0A] : self == .windows ? [0x0D, 0x0A] : [0x0D] }
    }

    private static let mark: [UInt8] = Array("\u{FEFF}".utf8)

    let item: Root.Item
    /// Nil if there is no such file yet.
    let bytes: [UInt8]?
    /// UTF-8, with a line feed for each line end.
    private(set) var text: [UInt8] = []
    private var lineEnds: [LineEnd] = []
    /// The encoding, if the file starts with a mark for it.
    private let marked: TextEncoding?

    init(_ item: Root.Item, bytes: [UInt8]?) throws {
        self.item = item
        self.bytes = bytes
        marked = TextEncoding(markOf: bytes ?? [])
        let format = Format(of: bytes ?? [], extension: item.suffix)
        guard format.isText else {
            let cause =
                bytes == nil ? "A .\(item.suffix) file is not plain text." : format.refusal(of: item.name).message
            throw ToolFailure("\(cause) Only text files can be written, so nothing was changed.")
        }
        guard let decoded = try (marked ?? .utf8).decode(bytes ?? []), !decoded.contains(0) else {
            throw ToolFailure("\(item.name) is not UTF-8 text, so it cannot be changed. Save it as UTF-8 first.")
        }
        let hasLineFeeds = decoded.contains(0x0A)
        text.reserveCapacity(decoded.count)
        for byte in decoded.trimmingPrefix(Self.mark) {
            if byte == 0x0A {
                lineEnds.append(text.last == 0x0D ? .windows : .unix)
                if text.last == 0x0D { text.removeLast() }
            } else if byte == 0x0D, !hasLineFeeds {
                lineEnds.append(.classicMac)
            }
            text.append(byte == 0x0D && !hasLineFeeds ? 0x0A : byte)
        }
    }

    /// Text from a call, in the form of ``text``. A carriage return is only a line end's if the file has such ends.
    func normalized(_ given: String) -> [UInt8] {
        let bytes = Array(given.utf8)
        return lineEnds.contains(.windows) ? bytes.replacing([0x0D, 0x0A], with: [0x0A]) : bytes
    }

    /// The line that an offset of ``text`` is on, counted from 1.
    func line(at offset: Int) -> Int { text[..<offset].count { $0 == 0x0A } + 1 }

    /// The file with a whole new text.
    func bytes(holding new: [UInt8]) throws -> [UInt8] {
        let new = marked == nil ? new : Array(new.trimmingPrefix(Self.mark))
        return try bytes(after: Diff(from: text, to: new).replacements)
    }

    /// The file after some replacements, which are in order. Throws if they would break its format.
    func bytes(after replacements: [Replacement]) throws -> [UInt8] {
        guard !replacements.contains(where: { $0.text.contains(0) }) else {
            throw ToolFailure("Nothing was changed, as a text file cannot hold a zero byte.")
        }
        var (changed, written): ([UInt8], [UInt8]) = ([], marked == nil ? [] : Self.mark)
        var (position, line) = (0, 0)
        func add(_ part: ArraySlice<UInt8>, endingLine end: (Int) -> Int) {
            changed += part
            for (index, piece) in part.split(separator: 0x0A, omittingEmptySubsequences: false).enumerated() {
                if index > 0 {
                    written += lineEnds.isEmpty ? [0x0A] : lineEnds[min(end(index - 1), lineEnds.count - 1)].bytes
                }
                written += piece
            }
        }
        for replacement in replacements + [Replacement(range: text.count..<text.count, text: [])] {
            let kept = text[position..<replacement.range.lowerBound]
            add(kept) { line + $0 }
            line += kept.count { $0 == 0x0A }
            // New lines end as those that they replace did, or else as the line that they are put in.
            let removed = text[replacement.range].count { $0 == 0x0A }
            add(replacement.text[...]) { line + min($0, max(removed - 1, 0)) }
            (position, line) = (replacement.range.upperBound, line + removed)
            guard written.count <= Root.Item.maximumSize else {
                throw ToolFailure(
                    "Nothing was changed, as \(item.name) would be over the limit of \(Root.Item.maximumSize >> 20) MB."
                )
            }
        }
        try Syntax(extension: item.suffix)?.check(changed, replacing: text, in: item.name)
        guard let bytes = try (marked ?? .utf8).encode(written) else { throw ToolFailure("That text is not Unicode.") }
        return bytes
    }
}
