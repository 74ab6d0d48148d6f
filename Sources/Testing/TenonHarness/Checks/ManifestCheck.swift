import TenonJSON
import TenonPlugins
import TenonSupport

/// Looks for what a host accepts in a manifest, though its author cannot have meant it.
struct ManifestCheck: Inspection {
    private static let pluginKeys: [String] = [
        "name", "version", "description", "instructions", "config", "secrets", "permissions", "concurrent",
        "nonblocking", "tools", "lookup", "worked_examples",
    ]
    private static let toolKeys: [String] = [
        "name", "description", "parameters", "changes_state", "only_reads", "hides_schema", "permissions", "examples",
        "preview", "undo",
    ]

    func steps(_ subject: Subject) -> [Step] { [Step { try await inspect(subject) }] }

    private func inspect(_ subject: Subject) async throws -> Outcome {
        let manifest = subject.manifest
        var failures = unknownSettings(in: manifest)
        if try await subject.source.manifest(options: subject.harness.options).text != manifest.text {
            failures.append("It differs from one load to the next, so a host cannot restart it. Make it constant.")
        }
        let sizes: [ToolSize] = manifest.tools.map(ToolSize.init)
        return Outcome(
            failures: failures, warnings: misspeltKeys(in: try JSON(parsing: manifest.text)),
            summary: "It has \(manifest.tools.count.counting("tool")), of \(ToolSize(sizes)) in all.")
    }

    private func unknownSettings(in manifest: Manifest) -> [String] {
        let keys = manifest.settings.map(\.key)
        return (manifest.allPermissions.read + manifest.allPermissions.write).flatMap { path in
            path.matches(of: /\{([^}]*)\}/).map { String($0.1) }.filter { !keys.contains($0) }.map { key in
                "The permission \(path) names '\(key)', which is not a setting.\(key.suggestion(from: keys))"
            }
        }
    }

    /// A host ignores keys that it does not know, so only those that are close to a known one are worth a word.
    private func misspeltKeys(in manifest: JSON) -> [String] {
        let tools = manifest["tools"]?.array ?? []
        let groups: [(objects: [JSON], known: [String])] = [
            ([manifest], Self.pluginKeys), (tools, Self.toolKeys),
            (
                ([manifest] + tools).compactMap { $0["permissions"] },
                ["read", "write", "network", "run", "hosts", "data"]
            ),
            (manifest["config"]?.object?.values ?? [], ["description", "default", "example"]),
            (tools.flatMap { $0["examples"]?.array ?? [] }, ["arguments", "output", "contains", "error", "files"]),
        ]
        return groups.flatMap { objects, known in
            objects.flatMap { $0.object?.keys ?? [] }.filter { !known.contains($0) }.compactMap { key in
                key.nearest(in: known).map { "The key '\(key)' is ignored. Did you mean '\($0)'?" }
            }
        }
    }
}
