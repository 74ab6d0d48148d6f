import Glibc
import TenonSDK

/// A file descriptor, which is closed when this goes.
final class OpenFile {
    /// Linux's lock of an open file description. Unlike POSIX's own, it also holds between the tasks of one process.
    private static let lockCommand: Int32 = 37

    private let descriptor: Int32
    private let name: String

    /// `name` is what errors call the file.
    init(_ path: String, flags: Int32, mode: mode_t = 0o600, called name: String) throws {
        let opened = open(path, flags | O_CLOEXEC | O_NOFOLLOW, mode)
        guard opened >= 0 else { throw Self.failure(to: flags == O_RDONLY ? "read" : "write", name) }
        descriptor = opened
        self.name = name
    }

    deinit { close(descriptor) }

    var stamp: Root.Item.Stamp { Root.Item.Stamp(status) }

    /// Whether the file has been deleted or replaced since it was opened.
    var isGone: Bool { status.st_nlink == 0 }

    /// Takes the file's lock, unless someone has it. Closing the file gives it up.
    func tryLock() throws -> Bool {
        var lock = flock(l_type: Int16(F_WRLCK), l_whence: Int16(SEEK_SET), l_start: 0, l_len: 0, l_pid: 0)
        guard fcntl(descriptor, Self.lockCommand, &lock) != 0 else { return true }
        guard errno == EAGAIN || errno == EACCES else { throw Self.failure(to: "lock", name) }
        return false
    }

    func bytes(limit: Int = .max) throws -> [UInt8] {
        let size = status.st_size
        guard size <= limit else { throw ToolFailure("\(name) is larger than the limit of \(limit >> 20) MB.") }
        return try bytes(first: size)
    }

    /// The start of the file, or all of it if it is shorter.
    func bytes(first size: Int) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: size) { buffer, count in
            while count < size {
                let more = pread(descriptor, buffer.baseAddress?.advanced(by: count), size - count, count)
                guard more >= 0 else { throw Self.failure(to: "read", name) }
                guard more > 0 else { break }
                count += more
            }
        }
    }

    /// Writes at an offset or, without one, after whatever another program has just added.
    func write(_ bytes: ArraySlice<UInt8>, at offset: Int?) throws {
        try check(fcntl(descriptor, F_SETFL, offset == nil ? O_APPEND : 0))
        var rest = bytes
        while !rest.isEmpty {
            let place = (offset ?? 0) + bytes.count - rest.count
            let count = rest.withUnsafeBytes { pwrite(descriptor, $0.baseAddress, $0.count, place) }
            try check(Int32(clamping: count))
            rest = rest.dropFirst(count)
        }
    }

    func truncate(to size: Int) throws { try check(ftruncate(descriptor, size)) }

    /// Waits until what was written is on the disk.
    func synchronize() throws { try check(fdatasync(descriptor)) }

    /// What the latest system call failed at.
    static func failure(to action: String, _ name: String) -> ToolFailure {
        ToolFailure("Cannot \(action) \(name): \(String(cString: strerror(errno))).")
    }

    private var status: stat {
        var status = stat()
        fstat(descriptor, &status)
        return status
    }

    private func check(_ result: Int32) throws {
        guard result >= 0 else { throw Self.failure(to: "write", name) }
    }
}
