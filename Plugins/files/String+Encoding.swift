import Glibc
import TenonSDK

extension String {
    /// Decodes bytes with `iconv`, and is `nil` if they are not valid in the encoding.
    init?(_ bytes: [UInt8], encoding: String) throws {
        guard encoding.allSatisfy({ $0 != "/" }), let converter = iconv_open("UTF-8", encoding),
            Int(bitPattern: converter) != -1
        else {
            throw ToolFailure(
                "There is no encoding named '\(encoding)'. Leave it out, or name one such as windows-1252.")
        }
        defer { iconv_close(converter) }
        var input = bytes
        var output = [UInt8](repeating: 0, count: 3 * bytes.count + 1)
        var (unread, room) = (input.count, output.count)
        input.withUnsafeMutableBytes { input in
            output.withUnsafeMutableBytes { output in
                var source = input.baseAddress?.assumingMemoryBound(to: CChar.self)
                var target = output.baseAddress?.assumingMemoryBound(to: CChar.self)
                _ = iconv(converter, &source, &unread, &target, &room)
            }
        }
        guard unread == 0 else { return nil }
        self.init(decoding: output.dropLast(room), as: UTF8.self)
    }
}
