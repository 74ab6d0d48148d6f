import Foundation
import TenonAgents
import TenonSupport

extension SavedAgent {
    /// What a command takes a saved agent up for.
    enum Purpose { case newTurn, resume, undo }

    private static let modelFlags: [Flag] = [.model, ModelFlags.endpoint]
    private static let toolFlags: [Flag] =
        AgentFlags.sources + [AgentFlags.sandboxServers] + AgentFlags.selection + PluginFlags.grants
        + PluginFlags.isolation

    /// These hold for one turn, and so are restored only to resume it.
    private static let turnFlags: [Flag] = GenerationFlags.all + TurnReport.checks
    private static let allFlags: [Flag] = modelFlags + toolFlags + turnFlags
    private static let namesWithSecrets: [String] = [ModelFlags.endpoint.name, AgentFlags.mcp.name]

    init(_ arguments: Arguments) {
        let given = Self.allFlags.filter(arguments.has).map { (name: $0.name, values: arguments.strings($0)) }
        self = Self(options: given, in: FileManager.default.currentDirectoryPath).hidingSecrets
    }

    private var hidingSecrets: Self {
        Self(
            options: options.map { ($0, Self.namesWithSecrets.contains($0) ? $1.map(\.hidingCredentials) : $1) },
            in: folder)
    }

    /// The typed arguments with what they leave unsaid: the model unless they name one, and likewise the tools.
    ///
    /// If tools are restored, the process moves to the folder in which they were named. `file` is the conversation that
    /// asks for them, which needs consent. There is none for what Tenon itself recorded of a turn.
    func completing(_ typed: Arguments, of file: URL?, for purpose: Purpose) async throws -> Arguments {
        let source = file?.path ?? "The turn"
        if let unknown = options.first(where: { !Self.allFlags.map(\.name).contains($0.name) }) {
            throw TenonError(
                .invalidInput, "\(source) has the unknown flag '\(unknown.name)'. Update Tenon, or remove it.")
        }
        let hasModel = purpose == .undo || (Self.modelFlags + [AgentFlags.agent]).contains(where: typed.has)
        let wanted =
            (hasModel ? [] : Self.modelFlags) + (AgentFlags.sources.contains(where: typed.has) ? [] : Self.toolFlags)
            + (purpose == .resume ? Self.turnFlags : [])
        // A flag that is typed takes the place of the saved one, but settings add up.
        let missing = wanted.filter { !typed.has($0) || $0.name == PluginFlags.config.name }
        let used = Self(options: options.filter { missing.map(\.name).contains($0.name) }, in: folder)
        if let option = used.options.first(where: { $0.values.contains { $0.contains(String.hiddenCredential) } }) {
            throw TenonError(
                .usage, "\(source) used --\(option.name) with a secret, which was not saved. Give its flags again.")
        }
        guard !used.options.isEmpty else { return typed }
        if let file { try await Consent(typed).require(used.demands, of: file, in: Home()) }
        Console.note("As before: \(used.hidingSecrets.spellings.joined(separator: " "))", style: .dim)

        let moves =
            folder != FileManager.default.currentDirectoryPath
            && used.options.contains { Self.toolFlags.map(\.name).contains($0.name) }
        var arguments = moves ? try PluginFlags.anchoringPaths(in: typed) : typed
        if let model = typed.url(.model), typed.string(.model) != "", model.exists {
            arguments.set(.model, to: [model.path])
        }
        for flag in missing {
            guard let values = used.options.first(where: { $0.name == flag.name })?.values else { continue }
            // A path of the model's is made whole, since the process may stay where it is.
            let local = URL(filePath: values.last ?? "", relativeTo: URL(filePath: folder, directoryHint: .isDirectory))
            let isPath = flag.name == Flag.model.name && local.exists
            let own = arguments.strings(flag)
            arguments.set(flag, to: isPath ? [local.path] : values.filter { !own.contains($0) } + own)
        }
        if moves, !FileManager.default.changeCurrentDirectoryPath(folder) {
            throw TenonError(
                .invalidInput, "\(source) used its tools in \(folder), which is gone. Name them again with flags.")
        }
        return arguments
    }
}
