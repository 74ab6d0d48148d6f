import FoundationEssentials
import Glibc
import Synchronization
import TenonSDK

extension Root.Item {
    private static let maximumSize: Int = 32 << 20
    /// Guards the process's umask.
    private static let creationMask = Mutex(())

    private func data() throws -> Data {
        guard isFile else {
            throw ToolFailure(isFolder ? "That is a folder. Name a file in it." : "\(name) is not an ordinary file.")
        }
        var status = stat()
        guard stat(path, &status) == 0, status.st_size <= Self.maximumSize else {
            throw ToolFailure("\(name) is larger than the limit of \(Self.maximumSize >> 20) MB.")
        }
        guard let data = try? Data(contentsOf: URL(filePath: path)) else {
            throw ToolFailure("\(name) cannot be read.")
        }
        return data
    }

    /// The file's lines, the same whatever its byte-order mark and line ends.
    ///
    /// It is UTF-8 unless `encoding` or a byte-order mark says otherwise.
    func lines(encoding: String? = nil) throws -> [String] {
        let data = try data()
        let isUTF16 = data.starts(with: [0xFF, 0xFE]) || data.starts(with: [0xFE, 0xFF])
        let encoding = encoding ?? (isUTF16 ? "UTF-16" : "UTF-8")
        guard let text = try String(Array(data), encoding: encoding), !text.utf8.contains(0) else {
            throw ToolFailure(
                data.prefix(8192).contains(0) && !isUTF16
                    ? "\(name) is not a text file."
                    : "\(name) is not \(encoding) text. Save it as UTF-8, or give read_file its encoding, such as windows-1252."
            )
        }
        let separator: UInt8 = text.utf8.contains(0x0A) ? 0x0A : 0x0D
        let lines = text.utf8.trimmingPrefix("\u{FEFF}".utf8).split(
            separator: separator, omittingEmptySubsequences: false
        )
        .map { String(decoding: $0.last == 0x0D ? $0.dropLast() : $0, as: UTF8.self) }
        return lines.last == "" ? lines.dropLast() : lines
    }

    /// Changes the file's text. `change` sees line feeds, and a file that has Windows line ends keeps them.
    func rewrite(_ change: (String) throws -> String) throws {
        guard let text = String(validating: try data(), as: UTF8.self), !text.utf8.contains(0) else {
            throw ToolFailure("\(name) is not UTF-8 text, so it cannot be changed in part.")
        }
        let isWindows = text.contains("\r\n") && !text.contains("\n")
        let changed = try change(isWindows ? text.replacing("\r\n", with: "\n") : text)
        try write(isWindows ? changed.replacing("\n", with: "\r\n") : changed)
    }

    /// Replaces the file all at once, making its folders if need be. An existing file keeps its permissions.
    func write(_ text: String) throws {
        guard !isFolder else { throw ToolFailure("That is a folder. Name a file in it.") }
        guard !isReadOnly else { throw ToolFailure("\(name) is read-only.") }
        let folder = URL(filePath: path).deletingLastPathComponent().path
        try? FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        let draft = "\(folder)/.\(UUID()).partial"
        guard let stream = create(draft) else { throw writeFailure }
        defer {
            fclose(stream)
            unlink(draft)
        }

        guard fwrite(text, 1, text.utf8.count, stream) == text.utf8.count, fflush(stream) == 0,
            fsync(fileno(stream)) == 0, rename(draft, path) == 0
        else { throw writeFailure }
    }

    /// Creates a file with this one's permissions. The sandbox lets no mode be changed afterwards.
    private func create(_ draft: String) -> UnsafeMutablePointer<FILE>? {
        var existing = stat()
        let mode = stat(path, &existing) == 0 ? existing.st_mode & 0o777 : nil
        let descriptor = Self.creationMask.withLock { _ in
            let usual = mode.map { umask(~$0 & 0o777) }
            defer { if let usual { umask(usual) } }
            return open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode ?? 0o666)
        }
        return descriptor < 0 ? nil : fdopen(descriptor, "w")
    }

    private var writeFailure: ToolFailure {
        ToolFailure("Cannot write \(name): \(String(cString: strerror(errno))).")
    }
}

extension [String] {
    /// A note for lines that hold a checklist, since a small model takes an empty box for a ticked one.
    var legend: [String] {
        let boxes = map { $0.drop { $0.isWhitespace || "-*+".contains($0) } }
        return boxes.contains { $0.hasPrefix("[ ]") }
            ? ["[A line with [ ] is still open, and one with [x] is done.]"] : []
    }
}
