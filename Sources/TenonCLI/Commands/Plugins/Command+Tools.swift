import FoundationEssentials
import TenonGrammar
import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSupport

extension Command {
    static let tools = Command(
        name: "tools", summary: "Show a plugin's tools, their schemas, and what it needs.", operands: [.plugin],
        flags: PluginFlags.all + [.json], notes: "Example: tenon tools files"
    ) { arguments in
        let options = try PluginFlags(arguments).options
        let file = try await PluginFile.find(arguments.operands[0], options: options)
        let manifest = try await Manifest.read(file, options: options)
        if arguments.has(.json) {
            Console.print(json: .array(try manifest.tools.map { try $0.json(in: manifest) }))
        } else {
            let configuration = try Installation(of: file).configuration.merging(options.configuration(of: manifest)) {
                $1
            }
            Console.print(try manifest.listing(of: file, configuration: configuration))
        }
        return .done
    }
}

extension Manifest {
    fileprivate func listing(of file: PluginFile, configuration: [String: String]) throws -> String {
        let values = addingDefaults(to: configuration)
        var lines: [String] = [description.isEmpty ? name : "\(name): \(description)", "  File: \(file.url.path)"]
        for setting in settings {
            let fallback =
                configuration[setting.key].map { "now: \($0)" } ?? setting.defaultValue.map { "default: \($0)" }
                ?? "required"
            lines.append("  Setting: \(name).\(setting.key) (\(fallback)). \(setting.description)")
        }
        if let lookup { lines.append("  Lookup: \(lookup) is called with each message, unless --no-lookup is given.") }
        lines += secrets.map { "  Secret: \($0) (--secret \($0))" }
        let needs = permissions.substituting(values)
        let remedy = file.origin == .bundled && needs.hosts.isEmpty ? "granted, as it comes with Tenon" : needs.flags
        lines.append(needs.isEmpty ? "  Needs no permissions." : "  Needs to \(needs.summary) (\(remedy)).")
        return try ([lines] + tools.map { try $0.listing(configuration: values) }).map { $0.joined(separator: "\n") }
            .joined(separator: "\n\n")
    }
}

extension Manifest.Entry {
    fileprivate func json(in manifest: Manifest) throws -> JSON {
        [
            "name": .string(name), "description": .string(description), "parameters": parameters.json,
            "changes_state": .bool(changesState), "only_reads": .bool(onlyReads),
            "permissions": manifest.permissions.union(permissions).json,
            "widenings": .array(
                try widenings().map { ["pointer": .string($0.pointer), "reason": .string($0.reason)] }),
        ]
    }

    fileprivate func listing(configuration: [String: String]) throws -> [String] {
        let needs = permissions.substituting(configuration)
        var lines: [String] = ["\(name): \(description)", "  Parameters: \(parameters.json)"]
        if changesState { lines.append("  Changes things, so it asks first.") }
        if !needs.isEmpty { lines.append("  Offered only when it may \(needs.summary) (\(needs.flags)).") }
        return try lines + widenings().map { "  Wider mask at \($0). The validator still checks it." }
    }

    private func widenings() throws -> [Widening] {
        do {
            return try ValueGrammar(parameters, undeclaredProperties: .omitted).widenings
        } catch {
            throw TenonError(error.code, "No model can call the tool \(name). \(error.message)")
        }
    }
}
