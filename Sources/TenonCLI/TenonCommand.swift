import Glibc
import TenonJSON
import TenonLocal
import TenonSupport

/// The `tenon` command: finds the subcommand, runs it, and reports how it ended.
@main
enum TenonCommand {
    /// In the order that help lists them.
    static let commands: [Command] = [
        [.run, .chat, .resume, .undo], Command.sessions, Command.agents,
        [.tools, .call, .installPlugin, .upgradePlugin, .listPlugins, .showPlugin, .removePlugin],
        [.new, .refreshSDK, .bind, .test, .pack],
        Command.models,
        [.validate, .benchMasks], [.evaluate, .compare, .trace], [.serve] + Command.mcp, Command.cache,
        [.doctor, .completions],
    ].flatMap { (group: [Command]) in group }

    static func main() async {
        _ = Console.output
        let words = Array(CommandLine.arguments.dropFirst())
        let status = await Interrupts.cancelling { await run(words) }
        await DiskCache.finishWriting()
        // Abandoned tools may still be running, so no exit handler must tear things down under them.
        fflush(nil)
        _exit(status.rawValue)
    }

    private static func run(_ typed: [String]) async -> ExitStatus {
        let words: [String] = typed.first == "help" ? typed.dropFirst() + ["--help"] : typed
        let options: ArraySlice<String> = words.prefix { $0 != "--" }
        let command: Command? = commands.filter { words.starts(with: $0.words) }.max { $0.words.count < $1.words.count }
        let group: [Command] = commands.filter { $0.words.first == words.first && $0.name != command?.name }
        if words == ["--version"] {
            Console.print("tenon \(tenonVersion)")
            return .done
        }
        if words.isEmpty || options.contains("--help") || options.contains("-h") {
            Console.print(
                command.map { Help.page(for: $0, related: group) }
                    ?? Help.overview(of: group.isEmpty ? commands : group))
            return words.isEmpty ? .wrongUsage : .done
        }
        do {
            guard let command else { throw unknownCommand(words, group: group) }
            return try await command.run(Arguments(Array(words.dropFirst(command.words.count)), for: command))
        } catch {
            let failure = Failure(error)
            if options.contains(where: [Flag.json.spelling, LiveView.events.spelling].contains) {
                Console.print(json: failure.report)
            }
            Console.note("tenon: \(failure.message)", style: .failure)
            if let turn = failure.turn { ChangeView.show(turn) }
            if failure.status == .wrongUsage {
                Console.note("See 'tenon \(command.map { "\($0.name) " } ?? "")--help'.")
            }
            return failure.status
        }
    }

    private static func unknownCommand(_ words: [String], group: [Command]) -> TenonError {
        guard group.isEmpty else {
            return TenonError(
                .usage,
                "'\(words[0])' must be followed by one of: \(group.compactMap(\.words.last).joined(separator: ", ")).")
        }
        return TenonError(
            .usage, "Unknown command '\(words[0])'.\(words[0].suggestion(from: commands.map { $0.words[0] }))")
    }
}
