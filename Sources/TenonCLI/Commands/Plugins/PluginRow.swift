import FoundationEssentials
import TenonJSON
import TenonPlugins
import TenonSupport

/// A plugin that a name finds, with what it holds from its installation.
struct PluginRow {
    let name: String
    let file: PluginFile
    private(set) var installation = Installation()
    /// Why its record cannot be read, if it cannot.
    private(set) var damage: String?

    init(name: String, file: PluginFile) {
        self.name = name
        self.file = file
        do { installation = try Installation(of: file) } catch { damage = "\(error) Install \(name) again." }
    }

    static var all: [PluginRow] { PluginFile.available(options: Plugin.Options()).map(PluginRow.init) }

    static func named(_ name: String) -> PluginRow? { all.first { $0.name == name } }

    static func installed(_ name: String) throws -> PluginRow {
        if let row = named(name), row.file.origin == .installed { return row }
        let names = all.filter { $0.file.origin == .installed }.map(\.name)
        throw TenonError(.pluginNotFound, "No installed plugin is named '\(name)'.\(name.suggestion(from: names))")
    }

    /// Whether it is known to come from somewhere else than a source.
    func isOther(than location: String) -> Bool {
        guard location != name else { return false }
        guard let known = installation.source?.location else { return file.origin == .bundled }
        // A later archive of one plugin has another name.
        return known != location && !(known.hasSuffix(".tar.gz") && location.hasSuffix(".tar.gz"))
    }

    /// Continues the sentence "It is …".
    var provenance: String { installation.source.map { "installed from \($0.location)" } ?? file.origin.rawValue }

    /// Continues the sentence "It may …".
    var grants: String? { installation.rights.isEmpty ? nil : installation.rights.joined(separator: ", ") }

    var json: JSON {
        [
            "name": .string(name), "origin": .string(file.origin.rawValue), "path": .string(file.url.path),
            "permissions": installation.permissions.json, "secrets": .array(installation.secrets.map(JSON.string)),
            "config": installation.json["config"], "source": installation.source?.json,
            "error": damage.map(JSON.string),
        ]
    }
}
