import Foundation
import TenonSupport

/// A library in this process. It is never unloaded, since Swift, Rust and Go all leave pointers into theirs.
struct DynamicLibrary: @unchecked Sendable {
    private let handle: UnsafeMutableRawPointer

    init(_ path: String) throws {
        guard let handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE) else {
            let reason = dlerror().map { String(cString: $0) } ?? path
            throw TenonError(.invalidPlugin, "The library does not load: \(reason).")
        }
        self.handle = handle
    }

    /// The function with this name. `type` must be a `@convention(c)` type that matches it.
    func function<Function>(_ name: String, as type: Function.Type) -> Function? {
        dlsym(handle, name).map { unsafeBitCast($0, to: type) }
    }
}
