import Foundation
import TenonSupport

/// A library in this process. It is never unloaded, since Swift, Rust and Go all leave pointers into theirs.
package struct DynamicLibrary: @unchecked Sendable {
    private let handle: UnsafeMutableRawPointer

    package init(_ path: String) throws {
        guard !Self.isCutShort(path) else {
            throw TenonError(.invalidPlugin, "The library is cut short. Build or copy it again.")
        }
        guard let handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE) else {
            let reason = dlerror().map { String(cString: $0) } ?? path
            let remedy =
                reason.contains("cannot open shared object")
                ? " If that file exists, pass --allow-read with its folder." : ""
            throw TenonError(.invalidPlugin, "The library does not load: \(reason).\(remedy)")
        }
        self.handle = handle
    }

    /// The function with this name. `type` must be a `@convention(c)` type that matches it.
    package func function<Function>(_ name: String, as type: Function.Type) -> Function? {
        dlsym(handle, name).map { unsafeBitCast($0, to: type) }
    }

    /// The global variable with this name, which must be of this type.
    package func variable<Value>(_ name: String, as type: Value.Type) -> UnsafeMutablePointer<Value>? {
        dlsym(handle, name)?.assumingMemoryBound(to: type)
    }

    /// Whether a file starts as a library does.
    static func isLibrary(_ url: URL) -> Bool { layout(of: url) != nil }

    /// The loader would crash on such a file. A library's last part is its table of sections.
    private static func isCutShort(_ path: String) -> Bool {
        guard path.contains("/"), let (sections, size) = layout(of: URL(filePath: path)) else { return false }
        return sections > size
    }

    /// Where a 64-bit ELF file says that its sections are listed, and its size. Nil for any other file.
    private static func layout(of url: URL) -> (sections: UInt64, size: Int)? {
        var status = stat()
        guard stat(url.path, &status) == 0, status.st_mode & S_IFMT == S_IFREG,
            let header = try? File(reading: url).read(upTo: 64), header.count == 64,
            header.starts(with: "\u{7F}ELF\u{2}".utf8)
        else { return nil }
        return (header.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: 0x28, as: UInt64.self) }, status.st_size)
    }
}
