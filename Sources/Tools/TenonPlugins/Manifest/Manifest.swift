import TenonJSON
package import TenonSDK
package import TenonSchema
import TenonSupport

/// What a plugin says about itself. Keys that this version does not know are ignored.
package struct Manifest: Sendable {
    /// A value that the user configures.
    package struct Setting: Sendable {
        package let key: String
        package let description: String
        /// Nil if the user must give the value.
        package let defaultValue: String?
        /// What the harness uses in place of a value that the user did not give.
        package let example: String?
    }

    /// One tool, as the plugin declares it.
    package struct Entry: Sendable {
        package let name: String
        package let description: String
        package let parameters: Schema
        package let changesState: Bool
        /// What it can be called for besides its own work.
        package let actions: Set<ToolAction>
        package fileprivate(set) var onlyReads: Bool
        package let hidesSchema: Bool
        /// What this tool needs beyond the rest of the plugin. Without it, the tool is withheld.
        package let permissions: Plugin.Permissions
        package let examples: [Example]
    }

    /// The document as the plugin wrote it.
    package let text: String
    package let name: String
    package let description: String
    /// What the model is told along with the tools.
    package let instructions: String
    /// The tool that the host calls with each message of the user's.
    package let lookup: String?
    package let workedExamples: [WorkedExample]
    package let settings: [Setting]
    /// The author's name for this release, if there is one.
    package let version: String?
    /// The environment variables that it needs, whether it is handed them or they are ``credentials``.
    package let secrets: [String]
    package let credentials: [Credential]
    /// Whether it wants its private folder.
    package let storesData: Bool
    package let permissions: Plugin.Permissions
    package let tools: [Entry]
    package let isConcurrent: Bool
    let isNonblocking: Bool

    /// `isForeign` is for what an MCP server says of itself, whose names follow other rules.
    package init(parsing text: String, isForeign: Bool = false) throws {
        func name(of reader: JSONReader) throws -> String {
            try isForeign ? reader.required("name").string() : reader.required("name").identifier()
        }
        let root = JSONReader(try JSON(parsing: text), source: "Its manifest")
        self.text = text
        self.name = try name(of: root)
        description = try root["description"]?.string() ?? ""
        instructions = try root["instructions"]?.string() ?? ""
        settings = try root.table("config").map { key, setting in
            try Setting(
                key: key, description: setting["description"]?.string() ?? "",
                defaultValue: setting["default"]?.string(), example: setting["example"]?.string())
        }
        version = try root["version"]?.json.string ?? root["release"]?.string()
        let sections = try ([root] + root.list("tools")).map { $0["permissions"] }
        credentials = try sections.flatMap(Credential.all)
        storesData = try sections.contains { try $0?.flag("data") == true }
        secrets = try (root.strings("secrets") + credentials.map(\.secret)).removingDuplicates(by: \.self)
        permissions = try Plugin.Permissions(root["permissions"])
        isConcurrent = try root.flag("concurrent")
        isNonblocking = try root.flag("nonblocking")
        var tools = try root.list("tools").map { try Entry($0, named: name(of: $0)) }
        lookup = try root["lookup"]?.string()
        if let field = root["lookup"] { tools[try Self.position(ofLookup: field, among: tools)].onlyReads = true }
        self.tools = tools
        workedExamples = try root.list("worked_examples").map { try WorkedExample($0, tools: tools) }
        guard !tools.isEmpty else { throw root.fault("must list at least one tool under 'tools'.") }
        if let repeated = tools.firstDuplicate(by: \.name)?.later {
            throw root.fault("has two tools named '\(repeated.name)'. Rename one.")
        }
    }

    private static func position(ofLookup field: JSONReader, among tools: [Entry]) throws -> Int {
        let name = try field.string()
        guard let position = tools.firstIndex(where: { $0.name == name }) else {
            throw field.fault("names no tool of the plugin.\(name.suggestion(from: tools.map(\.name)))")
        }
        guard !tools[position].changesState else { throw field.fault("must name a tool that changes nothing.") }
        guard GenerationSchema(document: tools[position].parameters.json).lookupArgument != nil else {
            throw field.fault("must name a tool that requires one argument, a string, for the user's message.")
        }
        return position
    }

    /// Reads a plugin's manifest, in a worker that can only read unless `options` turn the sandbox off.
    package static func read(_ file: PluginFile, options: Plugin.Options) async throws -> Manifest {
        try await PluginConnection(file, permissions: options.loadingPermissions(for: file), options: options).load()
    }

    /// Makes the settings that name granted paths absolute, so that they name the same ones from any other folder.
    package func resolvingPaths(in settings: [String: String], from folder: String) -> [String: String] {
        let paths = allPermissions.read + allPermissions.write
        return settings.reduce(into: [:]) { resolved, setting in
            let isPath = paths.contains { $0.hasPrefix("{\(setting.key)}") }
            resolved[setting.key] = isPath ? setting.value.resolvingPath(from: folder) : setting.value
        }
    }

    /// What the plugin and all of its tools declare.
    package var allPermissions: Plugin.Permissions { tools.map(\.permissions).reduce(permissions) { $0.union($1) } }

    package func addingDefaults(to configuration: [String: String]) -> [String: String] {
        settings.reduce(into: configuration) { $0[$1.key] = $0[$1.key] ?? $1.defaultValue }
    }

    package func traits(of tool: String) -> ToolTraits {
        var traits = ToolTraits()
        traits.isLookup = lookup == tool
        traits.workedExamples = workedExamples
        traits.origin = (name, tool)
        return traits
    }

    package func tool(named name: String) throws -> Entry {
        if let tool = tools.first(where: { $0.name == name }) { return tool }
        let names = tools.map(\.name)
        throw TenonError(
            .toolNotFound,
            "\(self.name) has no tool '\(name)'. It has \(names.joined(separator: ", ")).\(name.suggestion(from: names))"
        )
    }
}

extension Manifest.Entry {
    fileprivate init(_ reader: JSONReader, named name: String) throws {
        self.name = name
        description = try reader["description"]?.string() ?? ""
        changesState = try reader.flag("changes_state")
        actions = Set(try [ToolAction.preview, .undo].filter { try reader.flag($0.rawValue) })
        onlyReads = try reader.flag("only_reads")
        guard !(changesState && onlyReads) else {
            throw reader.fault("has both changes_state and only_reads. Keep the one that is true of it.")
        }
        hidesSchema = try reader.flag("hides_schema")
        permissions = try Plugin.Permissions(reader["permissions"])
        examples = try reader.list("examples").map { try Example($0, tool: name) }
        let schema = reader["parameters"]?.json ?? ["type": "object", "properties": [:]]
        guard schema.object != nil, schema["type"] ?? "object" == "object" else {
            throw reader.fault("must have a schema for an object as its parameters.")
        }
        do {
            parameters = try Schema(schema)
        } catch {
            throw reader.fault("has parameters that are not a usable schema. \(error)")
        }
    }
}
