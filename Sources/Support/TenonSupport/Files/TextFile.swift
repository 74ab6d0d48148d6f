package import FoundationEssentials
package import TenonJSON

/// A file that a person wrote, read the same whichever editor saved it: no byte-order mark, and `\n` for line ends.
package struct TextFile: Sendable {
    package static let defaultLimit: Int = 64 << 20

    package let path: String
    package let text: String

    package init(_ url: URL, limit: Int = defaultLimit) throws(TenonError) {
        try self.init(File(reading: url), limit: limit)
    }

    package init(_ file: File, limit: Int = defaultLimit) throws(TenonError) {
        path = file.path
        let bytes = try file.readAll(limit: limit)
        let isUTF16 = bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF])
        guard let decoded = isUTF16 ? String(bytes: bytes, encoding: .utf16) : String(validating: bytes, as: UTF8.self)
        else { throw TenonError(.invalidInput, "\(path) is not UTF-8 text. Save it as UTF-8.") }
        let content = String(decoded.unicodeScalars.drop { $0 == "\u{FEFF}" })
        text = content.utf8.contains(0x0D) ? String(content.map { $0 == "\r\n" || $0 == "\r" ? "\n" : $0 }) : content
    }

    /// The whole file as one JSON value.
    package func json(maximumDepth: Int = JSON.maximumDepth) throws(TenonError) -> JSON {
        do {
            return try JSON(parsing: text.utf8, maximumDepth: maximumDepth)
        } catch {
            throw TenonError(.invalidInput, "\(path) is not valid JSON: \(error).")
        }
    }

    /// The whole file as settings, which may have comments and trailing commas.
    package func settings() throws(TenonError) -> JSON {
        do {
            return try JSON(parsingSettings: text)
        } catch {
            throw TenonError(.invalidInput, "\(path) is not valid JSON: \(error).")
        }
    }

    /// A JSON value for each line that is not blank, with its line number.
    package func jsonLines() throws(TenonError) -> [(line: Int, value: JSON)] {
        var values: [(line: Int, value: JSON)] = []
        for (offset, line) in text.utf8.split(separator: 0x0A, omittingEmptySubsequences: false).enumerated()
        where line.contains(where: { $0 > 0x20 }) {
            do {
                values.append((offset + 1, try JSON(parsing: line)))
            } catch {
                throw TenonError(
                    .invalidInput,
                    "\(path), line \(offset + 1), column \(error.column): \(error.reason). Put one JSON value on each line."
                )
            }
        }
        return values
    }
}
