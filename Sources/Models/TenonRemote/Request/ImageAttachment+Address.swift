import Foundation
import TenonSession

extension Transcript.ImageAttachment {
    private static let sizeLimit: Int = 20 << 20

    /// The address to give a server: a file's content as a `data:` URL, and any other URL as it is.
    func address() throws -> String {
        guard url.isFileURL else { return url.absoluteString }
        let bytes = try File(reading: url).readAll(limit: Self.sizeLimit)
        guard let format = Self.format(of: bytes) else {
            throw TenonError(.invalidInput, "\(url.path) is not a PNG, JPEG, GIF or WebP image. Convert it to one.")
        }
        return "data:image/\(format);base64,\(Data(bytes).base64EncodedString())"
    }

    private static func format(of bytes: [UInt8]) -> String? {
        if bytes.starts(with: [0x89] + "PNG".utf8) { return "png" }
        if bytes.starts(with: [0xFF, 0xD8, 0xFF]) { return "jpeg" }
        if bytes.starts(with: "GIF8".utf8) { return "gif" }
        return bytes.starts(with: "RIFF".utf8) && bytes.dropFirst(8).starts(with: "WEBP".utf8) ? "webp" : nil
    }
}
