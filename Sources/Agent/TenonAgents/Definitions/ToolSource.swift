import Foundation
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

    private static let selectionKeys: [String] = ["include", "exclude", "rename"]

    let kind: Kind
    var selection = ToolSelection()
    /// Where a file asked for it. A source that the user named has no place, and needs no consent.
    var place: Place?

    package static func plugin(_ reference: String) -> Self { Self(kind: .plugin(PluginRequest(reference: reference))) }

    package static func server(_ configuration: MCPServerConfiguration) -> Self { Self(kind: .server(configuration)) }

    static func servers(_ node: YAMLNode) throws -> [Self] {
        try node.members().map { name, server in
            try server.allow(keys: ["command", "args", "env", "secrets", "cwd", "type"] + selectionKeys)
            _ = try server["type"]?.choice(["stdio": ()])
            let command = try server.required("command").string()
            let configuration = try MCPServerConfiguration(
                name: name, command: command.contains("/") ? server.place.resolve(command).path : command,
                arguments: server.strings("args"), environment: server.table("env"),
                workingDirectory: server["cwd"]?.url() ?? server.place.folder)
            return Self(
                kind: .server(configuration, secrets: try server.strings("secrets")),
                selection: try ToolSelection(server), place: server.place)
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
        if let permissions = node["permissions"] {
            try permissions.allow(keys: ["read", "write", "network"])
            request.permissions = try Plugin.Permissions(
                read: permissions.strings("read").map(\.expandingHome),
                write: permissions.strings("write").map(\.expandingHome),
                network: permissions["network"]?.bool() ?? false
            )
            .resolved(from: node.place.folder.path)
        }
        self.init(kind: .plugin(request), selection: try ToolSelection(node), place: node.place)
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
            included: node.strings("include"), excluded: node.strings("exclude"), newNames: node.table("rename"))
    }
}
