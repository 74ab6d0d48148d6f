import Glibc
import PluginDocuments
import TenonSDK

extension Root {
    /// A file or folder beneath the root.
    struct Item {
        /// What differs once a file has been written to.
        struct Stamp: Hashable {
            let size: Int
            /// When its content or its status last changed, in nanoseconds since 1970.
            let changed: Int

            init(_ status: stat) {
                size = status.st_size
                changed = status.st_ctim.tv_sec &* 1_000_000_000 &+ status.st_ctim.tv_nsec
            }
        }

        /// The path that the model sees.
        let name: String
        /// The absolute path, free of symbolic links.
        let path: String

        var exists: Bool { status != nil }
        var isFolder: Bool { kind == S_IFDIR }
        var isFile: Bool { kind == S_IFREG }
        /// The kernel would let root write to it all the same.
        var isReadOnly: Bool { status.map { $0.st_mode & 0o222 == 0 } ?? false }
        var stamp: Stamp? { status.map(Stamp.init) }

        /// The last step of the path, in lower case.
        var fileName: String { Root.steps(of: name).last?.lowercased() ?? "" }
        var stem: String { String(fileName[..<(fileName.lastIndex(of: ".") ?? fileName.endIndex)]) }
        /// The extension, in lower case and without its dot.
        var suffix: String { fileName.lastIndex(of: ".").map { String(fileName[$0...].dropFirst()) } ?? "" }

        private var kind: mode_t? { status.map { $0.st_mode & S_IFMT } }

        private var status: stat? {
            var status = stat()
            return stat(path, &status) == 0 ? status : nil
        }
    }
}

extension Root.Item {
    static let maximumSize: Int = 64 << 20

    func requireFile() throws {
        guard !isFile else { return }
        throw ToolFailure(isFolder ? "That is a folder. Name a file in it." : "\(name) is not an ordinary file.")
    }

    func bytes() throws -> [UInt8] {
        try requireFile()
        return try OpenFile(path, flags: O_RDONLY, called: name).bytes(limit: Self.maximumSize)
    }

    /// The bytes of a text file as UTF-8, which they are already unless `encoding` or a byte-order mark says otherwise.
    func text(in bytes: [UInt8], encoding: String? = nil) throws -> [UInt8] {
        let encoding = TextEncoding(markOf: bytes) ?? encoding.map(TextEncoding.init) ?? .utf8
        guard let text = try encoding.decode(bytes) else {
            throw ToolFailure(
                "\(name) is not \(encoding.name) text. Save it as UTF-8, or call again with its encoding, such as windows-1252."
            )
        }
        guard !text.contains(0) else { throw ToolFailure("\(name) is not a text file: it holds a zero byte.") }
        return text
    }

    /// A stated encoding lets zero bytes be text, as they are in UTF-16.
    func format(of bytes: [UInt8], encoding: String? = nil) -> Format {
        encoding?.lowercased().hasPrefix("utf-16") == true && Format(extension: suffix) == .text
            ? .text : Format(of: bytes, extension: suffix)
    }
}
