import Foundation
import TenonSupport

/// How many bytes of memory a process has.
package struct MemoryUse {
    package let resident: Int
    /// Private writable memory, whether or not it has been touched.
    let reserved: Int

    package init?(of process: Int32) {
        guard let bytes = try? File(reading: URL(filePath: "/proc/\(process)/statm")).read(upTo: 256) else {
            return nil
        }
        let pages = String(decoding: bytes, as: UTF8.self).split(whereSeparator: \.isWhitespace).compactMap { Int($0) }
        guard pages.count > 5 else { return nil }
        resident = pages[1] * Int(getpagesize())
        reserved = pages[5] * Int(getpagesize())
    }
}
