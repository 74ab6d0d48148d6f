package import FoundationEssentials
import Glibc

/// Files that grow a record at a time, each of which must survive a crash.
extension File {
    /// Opens or creates a file that only its owner can read, and makes sure that its name is on the disk.
    package convenience init(record url: URL) throws(TenonError) {
        let isNew = !url.exists
        try Self.refuseSpecialFile(at: url)
        try self.init(url, flags: O_RDWR | O_CREAT | O_NOFOLLOW, permissions: 0o600)
        if isNew { Self.synchronizeFolder(of: url) }
    }

    package func rewind() throws(TenonError) {
        guard lseek(descriptor, 0, SEEK_SET) == 0 else { throw TenonError(cannot: "read \(path)") }
    }

    /// Writes text in place of all that follows an offset, and waits until it is on the disk.
    package func store(_ text: String, at offset: Int) throws(TenonError) {
        guard lseek(descriptor, 0, SEEK_END) == offset || ftruncate(descriptor, offset) == 0,
            lseek(descriptor, offset, SEEK_SET) == offset
        else { throw TenonError(cannot: "write \(path)") }
        try write(text)
        guard fdatasync(descriptor) == 0 else { throw TenonError(cannot: "write \(path)") }
    }

    /// Makes a new name last. Some file systems cannot, and need not.
    static func synchronizeFolder(of url: URL) {
        guard let folder = try? File(reading: url.deletingLastPathComponent()) else { return }
        withExtendedLifetime(folder) { _ = fsync(folder.descriptor) }
    }
}
