import CTenon
import Synchronization
import TenonJSON

/// Exports tools as a plugin. Use it once, at the top level of a dynamic library.
///
/// ```swift
/// #exportPlugin("greeter", tools: [Greet()])
/// ```
///
/// - Parameters:
///   - name: The plugin's name: letters, digits, hyphens and underscores.
///   - version: Which release this is.
///   - description: What the plugin is for.
///   - instructions: A sentence or two that the model reads along with the tools.
///   - lookup: The name of a tool that changes nothing, which the host calls with each message of the user's.
///   - workedExamples: Whole turns that show a small model how to use the tools.
///   - settings: What the user configures. Tools read the values from ``PluginHost``.
///   - secrets: The environment variables that the user must hand over.
///   - permissions: What the tools need to reach.
///   - concurrent: Whether a session's calls may overlap. Say so only if they share nothing, or guard what they share.
///   - tools: The tools. They are made anew for each session, so what they store is that session's state.
///   - start: Runs when a session starts. Throw to refuse its settings.
@freestanding(declaration, names: named(tenon_plugin_v1))
public macro exportPlugin(
    _ name: String, version: String? = nil, description: String = "", instructions: String = "", lookup: String? = nil,
    workedExamples: [WorkedExample] = [], settings: [PluginSetting] = [], secrets: [String] = [],
    permissions: [PluginPermission] = [], concurrent: Bool = false, tools: [any Tool],
    start: @Sendable () throws -> Void = {}
) = #externalMacro(module: "TenonMacros", type: "ExportPluginMacro")

/// What `#exportPlugin` expands to. Use the macro instead.
public struct PluginExport: Sendable {
    /// A C function cannot capture. Each plugin links its own copy of the SDK, so this is that plugin's export.
    private static let exported = Mutex<PluginExport?>(nil)

    /// The plugin's `tenon_plugin` table, which lives for ever.
    nonisolated(unsafe) public let table: UnsafeRawPointer

    let makeTools: @Sendable () -> [any Tool]
    let start: @Sendable () throws -> Void

    /// Makes the table and its manifest.
    public init(
        _ name: String, version: String? = nil, description: String = "", instructions: String = "",
        lookup: String? = nil, workedExamples: [WorkedExample] = [], settings: [PluginSetting] = [],
        secrets: [String] = [], permissions: [PluginPermission] = [], concurrent: Bool = false,
        tools: @autoclosure @escaping @Sendable () -> [any Tool],
        start: @escaping @Sendable () throws -> Void = {}
    ) {
        let manifest: JSON = [
            "name": .string(name), "version": version.map(JSON.string), "description": .string(description),
            "concurrent": .bool(concurrent), "nonblocking": true,
            "instructions": instructions.isEmpty ? nil : .string(instructions), "lookup": lookup.map(JSON.string),
            "worked_examples": workedExamples.isEmpty ? nil : .array(workedExamples.map(\.json)),
            "config": .object(JSON.Object(settings.map { ($0.key, $0.json) })),
            "secrets": .array(secrets.map(JSON.string)), "permissions": permissions.json,
            "tools": .array(tools().map(\.manifestEntry)),
        ]
        table = Self.makeTable(manifest: manifest.text())
        makeTools = tools
        self.start = start
        Self.exported.withLock { [self] in $0 = self }
    }

    private static func makeTable(manifest: String) -> UnsafeRawPointer {
        let table = UnsafeMutablePointer<tenon_plugin>.allocate(capacity: 1)
        table.initialize(
            to: tenon_plugin(
                size: UInt32(MemoryLayout<tenon_plugin>.size), manifest: tenon_text(leaking: manifest),
                open: { host, session, settings, onError, user in
                    guard let host, let export = PluginExport.exported.withLock({ $0 }) else { return nil }
                    do {
                        let link = try HostLink(host.pointee, session: session, settings: String(settings))
                        return Unmanaged.passRetained(try ExportedSession(of: export, link: link)).toOpaque()
                    } catch {
                        error.messageForModel.withTenonText { onError?(user, Int32(TENON_TOOL_ERROR), $0) }
                        return nil
                    }
                },
                call: { instance, call, tool, arguments in
                    PluginExport.session(instance)?.takeUnretainedValue()
                        .start(call, tool: String(tool), arguments: String(arguments))
                },
                cancel: { PluginExport.session($0)?.takeUnretainedValue().cancel($1) },
                close: { PluginExport.session($0)?.release() }))
        return UnsafeRawPointer(table)
    }

    private static func session(_ instance: UnsafeMutableRawPointer?) -> Unmanaged<ExportedSession>? {
        instance.map { Unmanaged.fromOpaque($0) }
    }
}
