/// Cuts bytes that arrive in pieces into lines, and never holds more than a limit.
package struct LineSplitter: Sendable {
    package enum Line: Equatable, Sendable {
        /// Without its `\n` or `\r\n`.
        case whole([UInt8])
        /// Reported once, as soon as the line passes the limit. The rest of it is skipped.
        case tooLong
    }

    private let limit: Int
    /// Nil while a line that is too long is being skipped.
    private var unfinished: [UInt8]? = []

    package init(limit: Int) { self.limit = limit }

    /// The lines that these bytes complete.
    package mutating func lines(in bytes: [UInt8]) -> [Line] {
        var lines: [Line] = []
        for byte in bytes {
            if byte == UInt8(ascii: "\n") {
                if unfinished?.last == UInt8(ascii: "\r") { unfinished?.removeLast() }
                if let unfinished { lines.append(.whole(unfinished)) }
                unfinished = []
            } else if unfinished?.count == limit {
                lines.append(.tooLong)
                unfinished = nil
            } else {
                unfinished?.append(byte)
            }
        }
        return lines
    }
}
