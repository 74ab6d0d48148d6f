package import FoundationEssentials
import Glibc

/// An open file, closed when the last reference to it goes. Its errors name the path and the cause.
package final class File: Sendable {
    package let descriptor: Int32
    package let path: String

    /// Opens a file with the flags of `open(2)`. It is never inherited by child processes.
    package init(_ url: URL, flags: Int32, permissions: UInt32 = 0o666) throws(TenonError) {
        path = url.path
        descriptor = open(path, flags | O_CLOEXEC, permissions)
        guard descriptor >= 0 else {
            throw TenonError(cannot: "\(flags & O_ACCMODE == O_RDONLY ? "read" : "write") \(path)")
        }
    }

    package convenience init(reading url: URL) throws(TenonError) { try self.init(url, flags: O_RDONLY) }

    /// Takes ownership of an open descriptor, which errors will call by `name`.
    package init(adopting descriptor: Int32, name: String) {
        self.descriptor = descriptor
        path = name
    }

    deinit { if descriptor >= 0 { close(descriptor) } }

    /// Reads what is available, up to `count` bytes. The result is empty at the end of the file.
    package func read(upTo count: Int) throws(TenonError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        while true {
            let received = Glibc.read(descriptor, &bytes, count)
            if received >= 0 {
                bytes.removeLast(count - received)
                return bytes
            }
            guard errno == EINTR else { throw TenonError(cannot: "read \(path)") }
        }
    }

    /// Reads to the end, and refuses a file of more than `limit` bytes.
    package func readAll(limit: Int) throws(TenonError) -> [UInt8] {
        var bytes: [UInt8] = []
        while case let chunk = try read(upTo: 1 << 16), !chunk.isEmpty {
            bytes += chunk
            guard bytes.count <= limit else {
                throw TenonError(
                    .limitExceeded, "\(path) is larger than the limit of \(limit) bytes. Use a smaller file.")
            }
        }
        return bytes
    }

    package func write(_ bytes: some ContiguousBytes) throws(TenonError) {
        let failure: Int32? = bytes.withUnsafeBytes { buffer in
            var rest: UnsafeRawBufferPointer = buffer
            while !rest.isEmpty {
                let written = Glibc.write(descriptor, rest.baseAddress, rest.count)
                if written < 0, errno != EINTR { return errno }
                rest = UnsafeRawBufferPointer(rebasing: rest.dropFirst(max(written, 0)))
            }
            return nil
        }
        if let failure { throw TenonError(cannot: "write \(path)", errno: failure) }
    }

    package func write(_ text: String) throws(TenonError) { try write(Array(text.utf8)) }

    /// Reads up to `count` bytes from a place, without moving the file's position.
    package func read(_ count: Int, at offset: Int) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: count) { bytes, filled in
            let received = pread(descriptor, bytes.baseAddress, count, offset)
            guard received >= 0 else { throw TenonError(cannot: "read \(path)") }
            filled = received
        }
    }

    /// Writes at a place, without moving the file's position, so threads may write side by side.
    package func write(_ bytes: [UInt8], at offset: Int) throws(TenonError) {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { pwrite(descriptor, $0.baseAddress, $0.count, offset + rest.startIndex) }
            guard count > 0 else { throw TenonError(cannot: "write \(path)") }
            rest = rest.dropFirst(count)
        }
    }

    /// False once the file has been deleted or replaced.
    package var isStillAtPath: Bool {
        var own = stat()
        var named = stat()
        return fstat(descriptor, &own) == 0 && stat(path, &named) == 0
            && (own.st_dev, own.st_ino) == (named.st_dev, named.st_ino)
    }

    /// Takes an exclusive advisory lock, held until the file closes. Returns false if another holder has it.
    package func tryLock() throws(TenonError) -> Bool {
        if flock(descriptor, LOCK_EX | LOCK_NB) == 0 { return true }
        guard errno == EWOULDBLOCK || errno == EINTR else { throw TenonError(cannot: "lock \(path)") }
        return false
    }

    /// Opens a lock file and waits, cancellably, until it is this caller's alone or `check` throws.
    package nonisolated(nonsending) static func lock(
        _ url: URL, permissions: UInt32 = 0o666, whenWaiting: () -> Void = {}, check: () throws -> Void = {}
    ) async throws -> File {
        let file = try File(url, flags: O_RDWR | O_CREAT, permissions: permissions)
        if try file.tryLock() { return file }
        whenWaiting()
        while try !file.tryLock() {
            try check()
            try await Task.sleep(for: .milliseconds(50))
        }
        return file
    }
}
