import FoundationEssentials
import TenonAuthoring
import TenonJSON
import TenonPlugins
import TenonSupport

extension Command {
    static let installPlugin = Command(
        name: "plugins install", summary: "Copy a plugin into Tenon's home, with what it is granted from now on.",
        operands: [.plugin], flags: PluginFlags.grants + [PluginFlags.noSandbox, .json],
        notes: "Example: tenon plugins install ./weather --allow-net --secret WEATHER_KEY"
    ) { arguments in
        let options = try PluginFlags(arguments).options
        let source = try await PluginFile.find(arguments.operands[0], options: options)
        let manifest = try await Manifest.read(source, options: options)
        let file = try Installer.install(source, manifest, options: options)
        let row = try PluginRow(name: manifest.name, file: file)
        if arguments.has(.json) {
            Console.print(json: row.json)
        } else {
            Console.print(
                "Installed \(manifest.name) as \(file.url.path)." + (row.grants.map { " It may \($0)." } ?? ""))
        }
        let missing = row.installation.lack(for: manifest, options: options)
        if !missing.isEmpty {
            Console.note(
                "It also needs to \(missing.summary). Pass \(missing.flags) to use it, or install it with that.")
        }
        return .done
    }

    static let listPlugins = Command(
        name: "plugins list", summary: "List the plugins that can be used by name.", flags: [.json]
    ) { arguments in
        let rows: [PluginRow] = try PluginFile.available(options: Plugin.Options()).map(PluginRow.init)
        if arguments.has(.json) {
            Console.print(json: .array(rows.map(\.json)))
            return .done
        }
        let width = rows.map(\.name.count).max() ?? 0
        for row in rows {
            let columns: [String] = [
                row.name.padded(to: width), row.file.origin.rawValue.padded(to: 9), row.file.url.path,
            ]
            Console.print(columns.joined(separator: "  ") + (row.grants.map { "  (may \($0))" } ?? ""))
        }
        return .done
    }

    static let removePlugin = Command(
        name: "plugins remove", summary: "Delete an installed plugin, and what it was granted.",
        operands: [Operand("NAME", "The plugin's name.")], flags: [.json]
    ) { arguments in
        let name = arguments.operands[0]
        try Installer.remove(name, from: Home())
        if arguments.has(.json) {
            Console.print(json: ["removed": .string(name)])
        } else {
            Console.print("Removed \(name).")
        }
        return .done
    }
}

/// A plugin that a name finds, with what it holds from its installation.
private struct PluginRow {
    let name: String
    let file: PluginFile
    let installation: Installation

    init(name: String, file: PluginFile) throws {
        self.name = name
        self.file = file
        installation = try Installation(of: file)
    }

    /// Continues the sentence "It may …".
    var grants: String? {
        let rights: [String] = [installation.permissions.summary] + installation.secrets.map { "have the secret \($0)" }
        let text = rights.filter { !$0.isEmpty }.joined(separator: ", ")
        return text.isEmpty ? nil : text
    }

    var json: JSON {
        [
            "name": .string(name), "origin": .string(file.origin.rawValue), "path": .string(file.url.path),
            "permissions": installation.permissions.json, "secrets": .array(installation.secrets.map(JSON.string)),
        ]
    }
}
