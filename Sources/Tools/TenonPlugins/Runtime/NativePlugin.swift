import CTenon
import TenonSDK
import TenonSupport

/// A library that implements tenon.h.
struct NativePlugin: PluginCode, @unchecked Sendable {
    private typealias EntryPoint = @convention(c) () -> UnsafePointer<tenon_plugin>?

    let manifest: String
    private let table: tenon_plugin

    init(path: String) throws {
        let library = try DynamicLibrary(path)
        let entryPoint = { (version: Int32) in library.function("tenon_plugin_v\(version)", as: EntryPoint.self) }
        guard let entry = entryPoint(TENON_ABI_VERSION) else {
            guard let version = (0...99).first(where: { entryPoint($0) != nil }) else {
                throw TenonError(
                    .invalidPlugin,
                    "It is not a Tenon plugin, since it does not export tenon_plugin_v\(TENON_ABI_VERSION). "
                        + "To use a plain C library, see 'tenon bind --help'.")
            }
            throw TenonError(
                .invalidPlugin,
                "It was built for plugin ABI version \(version), and this Tenon has version \(TENON_ABI_VERSION). "
                    + "Rebuild it with this Tenon's SDK.")
        }
        guard let pointer = entry() else { throw TenonError(.invalidPlugin, "Its entry point returned NULL.") }
        guard pointer.pointer(to: \.size)?.pointee ?? 0 >= MemoryLayout<tenon_plugin>.size else {
            throw TenonError(.invalidPlugin, "Its table is too short. Set the size field to sizeof(tenon_plugin).")
        }
        table = pointer.pointee
        guard table.open != nil, table.call != nil else {
            throw TenonError(.invalidPlugin, "Its table lacks the open or the call function.")
        }
        manifest = String(table.manifest)
    }

    func open(session: UInt64, settings: String) throws -> any PluginInstance {
        var failure: String?
        let onError: tenon_reply = { user, _, body in
            user?.assumingMemoryBound(to: String?.self).pointee = String(body)
        }
        let state = withUnsafeMutablePointer(to: &failure) { failure in
            settings.withTenonText { table.open(HostTable.pointer, session, $0, onError, failure) }
        }
        // A plugin without state may return NULL, so only a reported error counts as a failure.
        if state == nil, let failure { throw TenonError(.invalidPlugin, failure) }
        return Instance(table: table, state: state)
    }

    private struct Instance: PluginInstance, @unchecked Sendable {
        let table: tenon_plugin
        let state: UnsafeMutableRawPointer?

        func call(_ id: UInt64, tool: String, arguments: String) {
            tool.withTenonText { tool in arguments.withTenonText { table.call(state, id, tool, $0) } }
        }

        func cancel(_ id: UInt64) { table.cancel?(state, id) }

        func close() { table.close?(state) }
    }
}
