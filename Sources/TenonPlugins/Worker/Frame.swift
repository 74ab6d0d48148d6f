/// A message on its way through a worker's socket: a tag, three numbers and two texts, after a header of six words.
///
/// Both ends are the same executable, so the format has no version. A plugin can still write anything at all here.
struct Frame {
    struct Malformed: Error {}

    static let maximumBody: Int = 16 << 20
    private static let headerSize: Int = 6 * MemoryLayout<UInt64>.size

    var tag: UInt64
    var id: UInt64 = 0
    var first: UInt64 = 0
    var second: UInt64 = 0
    var name: String = ""
    var body: String = ""

    var bytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(Self.headerSize + name.utf8.count + body.utf8.count)
        let header = (tag, id, first, second, UInt64(name.utf8.count), UInt64(body.utf8.count))
        withUnsafeBytes(of: header) { bytes += $0 }
        bytes += name.utf8
        bytes += body.utf8
        return bytes
    }

    /// Removes the first frame from `bytes`, or returns nil if it has not all arrived.
    static func take(from bytes: inout ArraySlice<UInt8>) throws(Malformed) -> Frame? {
        guard bytes.count >= headerSize else { return nil }
        let (tag, id, first, second, nameSize, bodySize) = bytes.withUnsafeBytes {
            $0.loadUnaligned(as: (UInt64, UInt64, UInt64, UInt64, UInt64, UInt64).self)
        }
        guard nameSize <= maximumBody, bodySize <= maximumBody else { throw Malformed() }
        let texts = bytes.dropFirst(headerSize).prefix(Int(nameSize + bodySize))
        guard texts.count == nameSize + bodySize else { return nil }
        bytes = bytes[texts.endIndex...]
        return Frame(
            tag: tag, id: id, first: first, second: second,
            name: String(decoding: texts.prefix(Int(nameSize)), as: UTF8.self),
            body: String(decoding: texts.suffix(Int(bodySize)), as: UTF8.self))
    }
}
