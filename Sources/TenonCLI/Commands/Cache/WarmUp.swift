import TenonAgents
import TenonLocal
import TenonSession
import TenonSupport

/// Has the user's default model read some plugins' tools ahead of time, so that the first question is as quick as later ones.
enum WarmUp {
    /// Those of a first question about a folder.
    static let usualPlugins: [String] = ["files", "calculator"]

    static let flag = Flag("no-warm-up", "Do not have the default model read the tools into its cache.")

    /// The user's default model, if it is on this machine and the arguments let it be warmed up.
    static func model(under arguments: Arguments) -> LocalLanguageModel? {
        guard !arguments.has(flag) else { return nil }
        let model = (try? ModelFlags(Arguments([], for: .chat)))?.model() as? LocalLanguageModel
        return model?.isDownloaded == true ? model : nil
    }

    /// A failure or an interrupt only makes the first question slower, so it is a note.
    static func run(_ model: LocalLanguageModel, plugins: [String]) async {
        Console.progress("Having \(model) read the tools of \(plugins.joined(separator: " and "))")
        do {
            let team = try await AgentFlags.team(Arguments(plugins.flatMap { ["--plugin", $0] }, for: .chat))
            try await team.closing { try await model.fillDiskCache(for: team.session().nextRequest().transcript) }
        } catch {
            let cause = Failure(error).message
            Console.note("The cache was not filled, so the first question will be slow. \(cause)", style: .dim)
        }
    }
}
