import FoundationEssentials
import Glibc
import TenonSupport

extension URL {
    /// What a folder holds, in order and without hidden names. It is empty if there is no such folder.
    var contents: [URL] { children.filter { !$0.lastPathComponent.hasPrefix(".") } }

    /// The status of a regular file, through any symbolic link.
    var fileStatus: stat? {
        var status = stat()
        return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFREG ? status : nil
    }

    var fileSize: Int? { fileStatus?.st_size }

    /// Fails at once where writing this file would fill the disk.
    func requireSpace(for bytes: Int) throws {
        var volume = statvfs()
        guard statvfs(deletingLastPathComponent().path, &volume) == 0, volume.f_blocks > 0 else { return }
        let free = Int(clamping: volume.f_bavail * volume.f_frsize)
        guard bytes > free else { return }
        throw TenonError(
            .fileAccess,
            """
            No space left for \(path): it needs \(bytes.asByteSize), and \(free.asByteSize) is free. \
            Free some space, or set TENON_HOME to a folder on another disk.
            """)
    }
}
