import Foundation
import TenonSupport

extension File {
    /// The most bytes of one message.
    static let messageLimit: Int = 32 << 20

    /// Reads to the end on a thread of its own, passing on each line that is not blank.
    func readLines(
        limit: Int = messageLimit, each: @escaping @Sendable (LineSplitter.Line) -> Void,
        atEnd: @escaping @Sendable () -> Void
    ) {
        Thread.detachNewThread { [self] in
            var splitter = LineSplitter(limit: limit)
            func pass(_ bytes: [UInt8]) {
                for line in splitter.lines(in: bytes) {
                    if case .whole(let text) = line, text.allSatisfy({ $0 <= 0x20 }) { continue }
                    each(line)
                }
            }
            while let bytes = try? read(upTo: 1 << 16), !bytes.isEmpty { pass(bytes) }
            pass([UInt8(ascii: "\n")])
            atEnd()
        }
    }
}
