package import FoundationEssentials
import Glibc

extension File {
    /// Replaces a file all at once: readers see the old content or the new, and a failure leaves nothing behind.
    ///
    /// A symbolic link is followed, and an existing file keeps its permissions. A device or a pipe is written into.
    package static func replace(_ url: URL, permissions: UInt32 = 0o666, writing: (File) throws -> Void) throws {
        if isStream(url) { return try writing(stream(url)) }
        let target = url.resolvingSymlinksInPath()
        let draft = target.deletingLastPathComponent().appending(path: ".\(UUID()).partial").path
        let descriptor = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions)
        guard descriptor >= 0 else { throw TenonError(cannot: "write \(url.path)") }
        let file = File(adopting: descriptor, name: url.path)
        defer { unlink(draft) }
        var existing = stat()
        if stat(target.path, &existing) == 0 { fchmod(descriptor, existing.st_mode & 0o777) }
        try writing(file)
        guard fsync(file.descriptor) == 0, rename(draft, target.path) == 0 else {
            throw TenonError(cannot: "write \(file.path)")
        }
        synchronizeFolder(of: target)
    }

    package static func replace(_ url: URL, permissions: UInt32 = 0o666, with text: String) throws {
        try replace(url, permissions: permissions) { try $0.write(text) }
    }

    /// Creates a folder and any missing parents.
    package static func createFolder(_ url: URL, permissions: UInt32 = 0o777) throws(TenonError) {
        if mkdir(url.path, permissions) == 0 || errno == EEXIST { return }
        if errno == ENOENT, url.pathComponents.count > 1 {
            try createFolder(url.deletingLastPathComponent())
            if mkdir(url.path, permissions) == 0 || errno == EEXIST { return }
        }
        throw TenonError(cannot: "create the folder \(url.path)")
    }
}
