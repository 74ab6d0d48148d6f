public import FoundationEssentials
import TenonHTTP
import TenonJSON
import TenonSupport

extension MCPServerConfiguration {
    /// The fields by which clients name the only tools to use, and those never to use.
    private static let includingFields: [String] = [
        "includeTools", "allowedTools", "enabledTools", "enabled_tools", "tools",
    ]
    private static let excludingFields: [String] = ["excludeTools", "disabledTools", "disabled_tools"]
    private static let addressFields: [String] = ["url", "serverUrl", "httpUrl"]
    private static let fields: [String] =
        ["command", "args", "env", "envFile", "cwd", "disabled", "enabled", "headers", "type", "transport"]
        + includingFields + excludingFields + addressFields
    /// These widen what a client does without asking, which Tenon does not take from a file.
    private static let approvingFields: [String] = ["alwaysAllow", "autoApprove", "trust"]

    /// Reads the servers of a settings file, as other MCP clients write it.
    ///
    /// A field that narrows what may run is obeyed, or else its entry is refused. docs/mcp.md lists the fields and variables.
    /// - Parameters:
    ///   - url: The file.
    ///   - onSkip: Told of each entry that is refused, and once of all ignored fields. Without it a refusal is an error.
    public static func load(from url: URL, onSkip: ((String) -> Void)? = nil) throws -> [Self] {
        let document = JSONReader(try TextFile(url, limit: 16 << 20).settings(), source: url.path)
        let section = document["mcp"]
        let servers =
            try document["mcpServers"] ?? document["servers"] ?? section?["servers"] ?? document["context_servers"]
            ?? document.required("mcpServers")
        let allowed = try section?["allowed"]?.elements().map { try $0.string() }
        let excluded =
            try document.strings("disabledMcpServers") + document.strings("disabledMcpjsonServers")
            + (section?.strings("excluded") ?? [])
        let variables = SettingsVariables(file: url, inputs: try (section ?? document).list("inputs").map(\.json))
        var ignored: [String] = []
        defer {
            let names = ignored.removingDuplicates(by: \.self).joined(separator: ", ")
            if !names.isEmpty { onSkip?("\(url.path): Tenon has no use for \(names).") }
        }
        return try servers.object().keys.filter { allowed?.contains($0) != false && !excluded.contains($0) }.compactMap
        { name in
            do {
                let entry = try servers.required(name)
                guard try !entry.flag("disabled"), try entry["enabled"]?.bool() != false else { return nil }
                ignored += try unusedFields(of: entry)
                return try Self(name: name, entry: entry, variables: variables)
            } catch let error as TenonError {
                guard let onSkip else { throw error }
                onSkip("\(error.message) The server \(name) is left out.")
                return nil
            }
        }
    }

    /// Throws for a field that may narrow what the server can do, or is a misspelling of one that matters.
    private static func unusedFields(of entry: JSONReader) throws -> [String] {
        let unused = try entry.object().filter {
            !fields.contains($0.key) && ![JSON.null, false, []].contains($0.value)
        }.map(\.key)
        for key in unused where !approvingFields.contains(key) {
            if let meant = key.nearest(in: fields), entry[meant] == nil {
                throw entry.fault("has the unknown field '\(key)'. Did you mean '\(meant)'?")
            }
            if key.contains(/(?i)able|clude|allow|deny|block|sandbox|permission|restrict|only|filter|auth/) {
                throw entry.fault(
                    "has the field '\(key)', which Tenon cannot obey. Remove it if the server may run without it.")
            }
        }
        return unused
    }

    private init(name: String, entry: JSONReader, variables: SettingsVariables) throws {
        func table(_ key: String) throws -> [String: String] {
            try entry.table(key).reduce(into: [:]) { $0[$1.key] = try variables.expand($1.value) }
        }
        if let kind = entry["type"] ?? entry["transport"], kind.json == "sse" {
            throw kind.fault(
                "is the older SSE transport. Use the server's Streamable HTTP address, which often ends in /mcp.")
        }
        if entry["command"] == nil, let address = Self.addressFields.compactMap({ entry[$0] }).first {
            guard let url = URL(endpoint: try variables.expand(address)) else {
                throw address.fault("must start with http:// or https://.")
            }
            self.init(name: name, url: url, headers: try table("headers"))
        } else {
            let stored = try entry["envFile"].map(variables.environment) ?? [:]
            try self.init(
                name: name, command: variables.expand(entry.required("command")),
                arguments: entry.list("args").map(variables.expand),
                environment: stored.merging(table("env")) { $1 }, workingDirectory: entry["cwd"].map(variables.url))
        }
        excludedTools = try Self.excludingFields.flatMap { try entry.strings($0) }
        for field in Self.includingFields.compactMap({ entry[$0] }) {
            let names = try field.json == [] ? [] : field.oneOrMore().map { try $0.string() }
            if !names.contains("*") { includedTools = includedTools?.filter(names.contains) ?? names }
        }
        if let pattern = excludedTools.first(where: { $0.contains("*") }) {
            throw entry.fault("excludes '\(pattern)', and Tenon takes no patterns there. Name each tool.")
        }
    }
}
