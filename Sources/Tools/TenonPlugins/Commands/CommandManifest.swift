import FoundationEssentials
import TenonJSON
import TenonSupport

/// A command manifest: the tools that one program offers, and how their parameters fill its arguments.
struct CommandManifest: Sendable {
    private static let formatVersion: Int = 1

    let tools: [String: CommandTool]
    /// The manifest that a plugin with these tools would have.
    let manifest: JSON

    init(_ root: JSONReader, folder: URL) throws {
        guard root["version"]?.json ?? JSON(Self.formatVersion) == JSON(Self.formatVersion) else {
            throw root.fault(
                at: "version", "must be the number \(Self.formatVersion). The plugin's own version goes in 'release'.")
        }
        try root.allow(
            keys: "version", "release", "name", "description", "instructions", "command", "environment", "directory",
            "tools", "config", "secrets", "permissions", "lookup", "worked_examples", "concurrent")
        let command = try root.required("command").string()
        let program = Binding.file(ofLibrary: command, in: folder)?.standardized.path ?? command
        var tools: [String: CommandTool] = [:]
        var entries: [JSON] = []
        for field in try root.list("tools") {
            let tool = try CommandTool(field, of: program, in: root)
            tools[try field.required("name").identifier()] = tool
            entries.append(field.replacing("parameters", with: tool.schema))
        }
        self.tools = tools
        var permissions = try root["permissions"]?.object() ?? [:]
        permissions["run"] = [.string(program)]
        var members = try root.object()
        (members["tools"], members["permissions"]) = (.array(entries), .object(permissions))
        manifest = .object(members)
    }
}
