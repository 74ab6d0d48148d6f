import Foundation
import TenonHTTP
package import TenonMCP
import TenonPlugins
import TenonSupport

/// A plugin or an MCP server that an agent takes tools from.
package struct ToolSource: Sendable {
    enum Kind: Sendable {
        case plugin(PluginRequest)
        /// `secrets` name variables of the user's, so that their values stand in no file and in no record of consent.
        case server(MCPServerConfiguration, secrets: [String] = [])
    }

    private static let selectionKeys: [String] = ["include", "exclude", "rename", "lookup"]

    let kind: Kind
    var selection = ToolSelection()
    /// Where a file asked for it. A source that the user named has no place, and needs no consent.
    var place: Place?
    /// What a server may reach beyond the user's grants, if it runs in the sandbox.
    var sandbox: Plugin.Permissions?
    /// Whether the agent goes on without a server that does not start.
    var isOptional: Bool = false

    package static func plugin(_ reference: String) -> Self { Self(kind: .plugin(PluginRequest(reference: reference))) }

    package static func server(
        _ configuration: MCPServerConfiguration, isSandboxed: Bool = false, isOptional: Bool = false
    ) -> Self {
        Self(kind: .server(configuration), sandbox: isSandboxed ? Plugin.Permissions() : nil, isOptional: isOptional)
    }

    static func servers(_ node: YAMLNode) throws -> [Self] {
        try node.members().map { name, server in
            try server.allow(
                keys: ["command", "args", "env", "secrets", "cwd", "type", "url", "headers", "sandbox", "permissions"]
                    + selectionKeys)
            _ = try server["type"]?.choice(server["url"] == nil ? ["stdio": ()] : ["http": ()])
            var source = try Self(
                kind: .server(configuration(named: name, at: server), secrets: server.strings("secrets")),
                selection: ToolSelection(server), place: server.place)
            if try server["sandbox"]?.bool() == true {
                source.sandbox = try server["permissions"].map(Plugin.Permissions.init) ?? Plugin.Permissions()
            } else if let permissions = server["permissions"] {
                throw permissions.fault("would not be enforced. Add 'sandbox: true'.")
            }
            return source
        }
    }
}

extension ToolSource {
    init(plugin node: YAMLNode) throws {
        guard case .table = node.value else {
            self.init(kind: .plugin(try PluginRequest(naming: node)), place: node.place)
            return
        }
        try node.allow(keys: ["name", "config", "permissions", "secrets"] + Self.selectionKeys)
        var request = try PluginRequest(naming: node.required("name"))
        request.configuration = try node.table("config").mapValues(\.expandingHome)
        request.secrets = try node.strings("secrets")
        request.permissions = try node["permissions"].map(Plugin.Permissions.init) ?? request.permissions
        self.init(kind: .plugin(request), selection: try ToolSelection(node), place: node.place)
    }
}

extension ToolSource {
    private static func configuration(named name: String, at server: YAMLNode) throws -> MCPServerConfiguration {
        if let address = server["url"] {
            guard let url = URL(endpoint: try address.string()) else {
                throw address.fault("must be an address that starts with http:// or https://.")
            }
            return MCPServerConfiguration(name: name, url: url, headers: try server.table("headers"))
        }
        let command = try server.required("command").string()
        return try MCPServerConfiguration(
            name: name, command: command.contains("/") ? server.place.resolve(command).path : command,
            arguments: server.strings("args"), environment: server.table("env"),
            workingDirectory: server["cwd"]?.url() ?? server.place.folder)
    }
}

extension Plugin.Permissions {
    fileprivate init(_ node: YAMLNode) throws {
        try node.allow(keys: ["read", "write", "network", "run", "hosts"])
        try self.init(
            read: node.strings("read").map(\.expandingHome), write: node.strings("write").map(\.expandingHome),
            network: node["network"]?.bool() ?? false)
        programs = try node.strings("run")
        hosts = try node.strings("hosts")
        self = resolved(from: node.place.folder.path)
    }
}

extension PluginRequest {
    fileprivate init(naming node: YAMLNode) throws {
        let reference = try node.string()
        self.init(reference: reference.isIdentifier ? reference : try node.url().path, folder: node.place.folder)
    }
}

extension ToolSelection {
    fileprivate init(_ node: YAMLNode) throws {
        try self.init(
            included: node.strings("include"), excluded: node.strings("exclude"), newNames: node.table("rename"),
            lookup: node["lookup"]?.string())
    }
}
