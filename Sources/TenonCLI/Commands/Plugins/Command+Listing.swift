import FoundationEssentials
import TenonJSON
import TenonPlugins
import TenonSupport

extension Command {
    static let listPlugins = Command(
        name: "plugins list", summary: "List the plugins that can be used by name.", flags: [.json]
    ) { arguments in
        let rows = PluginRow.all
        for damage in rows.compactMap(\.damage) { Console.note(damage, style: .failure) }
        guard !arguments.has(.json) else {
            Console.print(json: .array(rows.map(\.json)))
            return .done
        }
        let width = rows.map(\.name.count).max() ?? 0
        for row in rows {
            let columns = [row.name.padded(to: width), row.file.origin.rawValue.padded(to: 9), row.file.url.path]
            Console.print(columns.joined(separator: "  ") + (row.grants.map { "  (may \($0))" } ?? ""))
        }
        return .done
    }

    static let showPlugin = Command(
        name: "plugins show", summary: "Show all that is stored of a plugin.",
        operands: [Operand("NAME", "The plugin's name.")], flags: [.json]
    ) { arguments in
        let name = arguments.operands[0]
        let row = try PluginRow.named(name) ?? PluginRow.installed(name)
        let record = try Installation(of: row.file)
        let data = row.file.dataFolder(of: name, in: Home())
        if arguments.has(.json), var members = row.json.object {
            members["data"] = data.exists ? .string(data.path) : nil
            Console.print(json: .object(members))
            return .done
        }
        let source = record.source
        let facts: KeyValuePairs<String, String?> = [
            "Version": source?.version, "File": row.file.url.path, "Source": source?.location ?? row.provenance,
            "Reference": source?.reference,
            "Commit": source?.commit, "SHA-256": source?.sha256, "Data": data.exists ? data.path : nil,
        ]
        let rows = facts.compactMap { term, text in text.map { (term, $0) } }
        let settings = record.configuration.sorted { $0.key < $1.key }.map { ("Setting", "\($0)=\($1)") }
        Console.print(name + "\n" + Help.table(rows + settings + record.rights.map { ("May", $0) }))
        return .done
    }
}
