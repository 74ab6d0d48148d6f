public import FoundationEssentials
import TenonJSON
import TenonSupport

extension MCPServerConfiguration {
    /// Reads the servers of a JSON file with an `mcpServers` object, as other MCP clients write it.
    ///
    /// `${NAME}` and `${NAME:-default}` stand for the host's environment variables, and `cwd` is relative to the file.
    /// - Parameters:
    ///   - url: The file.
    ///   - onSkip: Told of each server that is left out because it has a URL. Without it such a server is an error.
    public static func load(from url: URL, onSkip: ((String) -> Void)? = nil) throws -> [Self] {
        let document = JSONReader(try TextFile(url, limit: 16 << 20).json(), source: url.path)
        let servers = try document["mcpServers"] ?? document["servers"] ?? document.required("mcpServers")
        return try servers.object().keys.compactMap { name in
            let entry = try servers.required(name)
            if try entry["disabled"]?.bool() == true { return nil }
            guard entry["command"] == nil, entry["url"] ?? entry["serverUrl"] ?? entry["httpUrl"] != nil else {
                return try Self(name: name, entry: entry, folder: url.absoluteURL.deletingLastPathComponent())
            }
            let fault = entry.fault("is reached by a URL, and Tenon only starts servers by a command.")
            guard let onSkip else { throw fault }
            onSkip("\(fault.message) It is left out.")
            return nil
        }
    }

    private init(name: String, entry: JSONReader, folder: URL) throws {
        // Other clients add fields of their own, but a misspelt one would start the server without it.
        let fields: [String] = ["command", "args", "env", "cwd", "disabled"]
        for key in try entry.object().keys where !fields.contains(key) {
            guard let meant = key.nearest(in: fields), entry[meant] == nil else { continue }
            throw entry.fault("has the unknown field '\(key)'. Did you mean '\(meant)'?")
        }
        let variables =
            try entry["env"].map { settings in
                try settings.object().keys.compactMap { key in try settings[key].map { (key, try Self.expanding($0)) } }
            } ?? []
        self.init(
            name: name, command: try Self.expanding(entry.required("command")),
            arguments: try entry["args"]?.elements().map(Self.expanding) ?? [],
            environment: Dictionary(variables) { $1 },
            workingDirectory: try entry["cwd"].map {
                URL(filePath: try Self.expanding($0), relativeTo: folder).absoluteURL
            })
    }

    private static func expanding(_ field: JSONReader) throws -> String {
        let text = try field.json.number?.description ?? field.json.bool?.description ?? field.string()
        return try text.replacing(/\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/) { match in
            let value: String? = ProcessInfo.processInfo.environment[String(match.1)]
            if let fallback = match.2, value?.isEmpty != false { return String(fallback) }
            guard let value else { throw field.fault("needs the environment variable \(match.1). Set it.") }
            return value
        }
    }
}
