import Foundation
import TenonAgents
import TenonJSON
import TenonSupport

/// The flags that gave a saved conversation its model, tools and grants, and the folder that their paths start from.
///
/// Anyone may have written a conversation's file, so it gives nothing that the user did not type or consent to.
struct RememberedAgent {
    private static let modelFlags: [Flag] = [.model, ModelFlags.endpoint]
    private static let toolFlags: [Flag] =
        AgentFlags.sources + [AgentFlags.sandboxServers] + AgentFlags.selection + PluginFlags.grants
        + PluginFlags.isolation

    /// These hold for one turn, and so are restored only to resume it.
    private static let turnFlags: [Flag] = GenerationFlags.all + TurnReport.checks
    private static let allFlags: [Flag] = modelFlags + toolFlags + turnFlags
    private static let hidden: String = "[secret]"

    private let folder: String
    private let values: [(flag: Flag, strings: [String])]

    init(_ arguments: Arguments) {
        folder = FileManager.default.currentDirectoryPath
        values = Self.allFlags.filter(arguments.has).map { flag in
            let mayHoldSecrets = [ModelFlags.endpoint.name, AgentFlags.mcp.name].contains(flag.name)
            return (flag, arguments.strings(flag).map { mayHoldSecrets ? Self.hidingSecrets(in: $0) : $0 })
        }
    }

    /// Hides an address's password, and whatever is assigned to a name like a credential's.
    private static func hidingSecrets(in text: String) -> String {
        text.replacing(/(:\/\/[^\s\/:@]*:)[^\s\/@]+@/) { "\($0.1)\(hidden)@" }
            .replacing(/(?i)((?:key|token|secret|passw|credential)[\w\-]*=)(?:'[^']*'|"[^"]*"|[^\s&]+)/) {
                $0.1 + hidden
            }
    }

    init(reading agent: JSONReader) throws {
        folder = try agent.required("folder").string()
        let flags = try agent.required("flags")
        values = try flags.object().keys.map { name in
            guard let flag = Self.allFlags.first(where: { $0.name == name }) else {
                throw flags.fault("has the unknown flag '\(name)'. Update Tenon, or remove it.")
            }
            return (flag, try flags.strings(name))
        }
    }

    private init(folder: String, values: [(flag: Flag, strings: [String])]) {
        self.folder = folder
        self.values = values
    }

    var json: JSON? {
        let flags = JSON.Object(values.map { ($0.flag.name, .array($0.strings.map(JSON.string))) })
        return values.isEmpty ? nil : ["folder": .string(folder), "flags": .object(flags)]
    }

    /// Each flag as the end of "The conversation asks to …".
    var demands: [String] { spellings.map { "use \($0), in \(folder)" } }

    private var spellings: [String] {
        values.flatMap { flag, strings in
            flag.value == nil ? [flag.spelling] : strings.map { "\(flag.spelling) \($0.shellQuoted)" }
        }
    }

    /// The typed arguments with what they leave unsaid: the model unless they name one, and likewise the tools.
    ///
    /// If tools are restored, the process moves to the folder in which they were named.
    func completing(_ typed: Arguments, of file: URL, resumes: Bool) async throws -> Arguments {
        let namesAgent = typed.has(AgentFlags.agent)
        let wanted =
            (namesAgent || Self.modelFlags.contains(where: typed.has) ? [] : Self.modelFlags)
            + (AgentFlags.sources.contains(where: typed.has) ? [] : Self.toolFlags) + (resumes ? Self.turnFlags : [])
        // A flag that is typed takes the place of the saved one, but settings add up.
        let missing = wanted.filter { !typed.has($0) || $0.name == PluginFlags.config.name }.map(\.name)
        let used = Self(folder: folder, values: values.filter { missing.contains($0.flag.name) })
        if let (flag, _) = used.values.first(where: { $0.strings.contains { $0.contains(Self.hidden) } }) {
            throw TenonError(
                .usage, "\(file.path) used \(flag.spelling) with a secret, which was not saved. Give its flags again.")
        }
        guard !used.values.isEmpty else { return typed }
        try await Consent(typed).require(used.demands, of: file, in: Home())
        Console.note("As before: \(used.spellings.joined(separator: " "))", style: .dim)

        var arguments = typed
        for flag in [PluginFlags.allowRead, PluginFlags.allowWrite, .model] where typed.has(flag) {
            let paths = typed.strings(flag).map { path in
                !path.isEmpty && URL(filePath: path).exists ? URL(filePath: path).standardized.path : path
            }
            arguments.set(flag, to: paths)
        }
        for (flag, strings) in used.values {
            // A path of the model's is made whole, since the process may stay where it is.
            let local = URL(
                filePath: strings.last ?? "", relativeTo: URL(filePath: folder, directoryHint: .isDirectory))
            let isPath = flag.name == Flag.model.name && local.exists
            arguments.set(
                flag, to: isPath ? [local.path] : (strings + arguments.strings(flag)).removingDuplicates(by: \.self))
        }
        if used.values.contains(where: { value in Self.toolFlags.contains { $0.name == value.flag.name } }),
            !FileManager.default.changeCurrentDirectoryPath(folder)
        {
            throw TenonError(
                .invalidInput, "\(file.path) used its tools in \(folder), which is gone. Name them again with flags.")
        }
        return arguments
    }
}
