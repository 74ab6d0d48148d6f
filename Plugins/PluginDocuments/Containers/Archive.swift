import CArchive
package import TenonSDK

/// The ZIP archive that an office document is, read with libarchive. Nothing is written to disk.
package final class Archive {
    /// In bytes, over all the parts that are read.
    private static let maximumUnpacked: Int = 256 << 20
    private static let maximumParts: Int = 10_000

    /// What errors call the file.
    package let name: String
    private(set) var partNames: [String] = []
    private let bytes: [UInt8]
    private var room: Int = maximumUnpacked

    package init(_ bytes: [UInt8], name: String) throws {
        self.bytes = bytes
        self.name = name
        try visitParts { part, _, _ in
            partNames.append(part)
            guard partNames.count <= Self.maximumParts else {
                throw ToolFailure("\(name) has more than the limit of \(Self.maximumParts) parts.")
            }
            return true
        }
    }

    package func damage(_ cause: String) -> ToolFailure {
        ToolFailure("\(name) is damaged (\(cause)). Open it in the program that made it, and save it again.")
    }

    var encryption: ToolFailure { ToolFailure("\(name) is encrypted. Save it without a password.") }

    /// A part's content, or `nil` if there is no such part.
    func part(_ wanted: String) throws -> [UInt8]? {
        var content: [UInt8]?
        try visitParts { part, entry, reader in
            if part == wanted { content = try unpack(entry, from: reader) }
            return content == nil
        }
        return content
    }

    /// Parses a part, which must exist if it `isRequired`.
    package func read(_ wanted: String, isRequired: Bool = true, _ handle: (XMLReader.Event) throws -> Void) throws {
        guard let content = try part(wanted) else {
            if isRequired { throw damage("it has no \(wanted)") }
            return
        }
        guard try XMLReader.read(content, handle) else { throw damage("\(wanted) is not plain, well-formed XML") }
    }

    private func unpack(_ entry: OpaquePointer?, from reader: OpaquePointer?) throws -> [UInt8] {
        let excess = ToolFailure("\(name) unpacks to more than the limit of \(Self.maximumUnpacked >> 20) MB.")
        guard archive_entry_is_encrypted(entry) == 0 else { throw encryption }
        guard archive_entry_size(entry) <= room else { throw excess }
        var content: [UInt8] = []
        var chunk = [UInt8](repeating: 0, count: 1 << 16)
        while case let count = archive_read_data(reader, &chunk, chunk.count), count != 0 {
            guard count > 0 else { throw damage("a part cannot be unpacked") }
            room -= count
            guard room >= 0 else { throw excess }
            content += chunk.prefix(count)
        }
        return content
    }

    /// Goes through the parts for as long as `visit` returns true.
    private func visitParts(
        _ visit: (_ name: String, _ entry: OpaquePointer?, _ reader: OpaquePointer?) throws -> Bool
    ) throws {
        try bytes.withUnsafeBytes { bytes in
            let reader = archive_read_new()
            defer { archive_read_free(reader) }
            archive_read_support_format_zip_seekable(reader)
            var status = archive_read_open_memory(reader, bytes.baseAddress, bytes.count)
            while status == ARCHIVE_OK || status == ARCHIVE_WARN {
                var entry: OpaquePointer?
                status = archive_read_next_header(reader, &entry)
                guard status == ARCHIVE_OK || status == ARCHIVE_WARN else { break }
                let part = archive_entry_pathname(entry).map { String(cString: $0) } ?? ""
                guard try visit(part, entry, reader) else { return }
            }
            guard status == ARCHIVE_EOF else { throw damage("it is not a whole ZIP archive") }
        }
    }
}
