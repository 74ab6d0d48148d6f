package import FoundationEssentials
import Glibc
import TenonSupport

/// A whole file in memory, read-only. Pages load on first use, and processes share them.
package final class MappedFile: @unchecked Sendable {
    /// Valid for as long as this object lives.
    package let bytes: UnsafeRawBufferPointer

    /// Changes whenever the file is replaced or written to.
    package let identity: String

    package init(_ url: URL) throws {
        // Opening a named pipe would otherwise wait for a writer.
        let file = try File(url, flags: O_RDONLY | O_NONBLOCK)
        var status = stat()
        guard fstat(file.descriptor, &status) == 0 else { throw TenonError(cannot: "read \(url.path)") }
        guard status.st_mode & S_IFMT == S_IFREG, status.st_size > 0 else {
            throw TenonError(invalidModel: url.path, "it is empty, or not a regular file")
        }
        let start = mmap(nil, status.st_size, PROT_READ, MAP_SHARED, file.descriptor, 0)
        guard start != MAP_FAILED else { throw TenonError(cannot: "map \(url.path)") }
        // Where the file system has huge pages, they save most of the faults at start-up and of the TLB misses later.
        madvise(start, status.st_size, MADV_HUGEPAGE)
        bytes = UnsafeRawBufferPointer(start: start, count: status.st_size)
        identity = "\(status.st_ino)-\(status.st_size)-\(status.st_mtim.tv_sec).\(status.st_mtim.tv_nsec)"
    }

    deinit {
        munmap(UnsafeMutableRawPointer(mutating: bytes.baseAddress), bytes.count)
    }
}
