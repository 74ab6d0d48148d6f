import Glibc
import TenonSDK

/// A character encoding, by any name that `iconv` knows.
package struct TextEncoding: Equatable, Sendable {
    package static let utf8: Self = Self("UTF-8")

    package let name: String

    package init(_ name: String) { self.name = name }

    /// The encoding that a byte-order mark announces.
    package init?(markOf bytes: [UInt8]) {
        let marks: [String: [UInt8]] = [
            "UTF-8": [0xEF, 0xBB, 0xBF], "UTF-16LE": [0xFF, 0xFE], "UTF-16BE": [0xFE, 0xFF],
        ]
        guard let mark = marks.first(where: { bytes.starts(with: $0.value) }) else { return nil }
        name = mark.key
    }

    /// The bytes as UTF-8, or `nil` if some are not valid and there is no `replacement` for those.
    package func decode(_ bytes: [UInt8], replacement: String? = nil) throws -> [UInt8]? {
        if self == .utf8, String(validating: bytes, as: UTF8.self) != nil { return bytes }
        return try convert(bytes, from: self, to: .utf8, replacement: replacement)
    }

    /// UTF-8 in this encoding, or `nil` if it lacks one of the characters.
    package func encode(_ text: [UInt8]) throws -> [UInt8]? {
        self == .utf8 ? text : try convert(text, from: .utf8, to: self, replacement: nil)
    }

    private func convert(_ bytes: [UInt8], from source: Self, to target: Self, replacement: String?) throws -> [UInt8]?
    {
        guard !name.isEmpty, !name.contains("/"), let converter = iconv_open(target.name, source.name),
            Int(bitPattern: converter) != -1
        else { throw ToolFailure("There is no encoding named '\(name)'. One that exists is windows-1252.") }
        defer { iconv_close(converter) }
        var input = bytes.map(CChar.init(bitPattern:))
        var chunk = [CChar](repeating: 0, count: 1 << 16)
        var output: [UInt8] = []
        var unread = input.count
        while unread > 0 {
            var room = chunk.count
            let isStuck = input.withUnsafeMutableBufferPointer { input in
                chunk.withUnsafeMutableBufferPointer { chunk in
                    var (next, free) = (input.baseAddress?.advanced(by: input.count - unread), chunk.baseAddress)
                    return iconv(converter, &next, &unread, &free, &room) == -1 && errno != E2BIG
                }
            }
            output += chunk.dropLast(room).lazy.map(UInt8.init(bitPattern:))
            guard isStuck else { continue }
            guard let replacement else { return nil }
            output += replacement.utf8
            unread -= 1
        }
        return output
    }
}
