import Foundation
import TenonAgents
import TenonJSON
import TenonPlugins
import TenonSession

extension Command {
    static let undo = Command(
        name: "undo", summary: "Revert what the latest turn in this folder, or of a conversation, changed.",
        flags: undoFlags,
        notes:
            "It uses the turn's own tools and grants, and no model. Run it again for the turn before.\nExample: tenon undo"
    ) { typed in
        let history = UndoHistory(home: Home())
        let file = try ConsoleConversation.file(namedBy: typed)
        let waiting = SessionFile.Waiting {
            Console.note("Waiting for another process that is using the conversation.")
        }
        try await file?.waitUntilFree(waiting)
        let latest = if let file { try history.latest(of: file) } else { try history.latest(in: typed.folder.path) }
        guard let turn = latest else {
            throw TenonError(
                TenonError.Code(rawValue: "nothing_to_undo"),
                "There is nothing to undo in \((file?.url ?? typed.folder).path).")
        }
        Console.note("The turn: \(turn.title)", style: .dim)
        guard !typed.has(skip) else {
            try history.close(turn)
            Console.note("Its changes stay as they are.")
            if typed.has(.json) { Console.print(json: ["changes": []]) }
            return .done
        }
        if turn.canUndo, !typed.has(unasked) {
            let list = turn.changes.filter(\.canUndo).reversed().map(\.summary).joined(separator: "\n")
            guard try await LineEditor.confirm("Revert this?", about: list, offersAlways: false) != .no else {
                throw TenonError(.permissionNeeded, "Nothing was reverted.")
            }
        }

        // Where nothing can be reverted, no tool need be started to say so.
        guard turn.canUndo else {
            try history.close(turn)
            return report(turn.changes.reversed().filter(\.isLasting).map(ToolChange.Reversal.init(lasting:)), typed)
        }
        let arguments = try await turn.agent.completing(typed, of: nil, for: .undo)
        var storage = Conversation.Storage(file: file, history: history, agent: turn.agent, home: Home())
        storage.waiting = waiting
        let conversation = try await Conversation(AgentFlags.team(arguments), storage: storage)
        return try await conversation.closing {
            let reversals = try await conversation.revert(turn: turn.id)
            if reversals.allSatisfy(\.succeeded) { try await conversation.forget(turn: turn.id) }
            return report(reversals, typed)
        }
    }

    private static func report(_ reversals: [ToolChange.Reversal], _ arguments: Arguments) -> ExitStatus {
        ChangeView.show(reversals)
        if reversals.contains(where: \.change.canUndo) {
            Console.note("To leave that as it is, and get to the turn before, pass --skip.", style: .dim)
        }
        if arguments.has(.json) { Console.print(json: ["changes": .array(reversals.map(\.json))]) }
        return reversals.allSatisfy(\.succeeded) ? .done : .unchanged
    }

    private static let undoFlags: [Flag] = [
        [session, latestChat, skip, unasked, Consent.flag, .json], AgentFlags.sources, AgentFlags.selection,
        [AgentFlags.sandboxServers], PluginFlags.all,
    ].flatMap(\.self)
    private static let session = Flag("session", "Take the turn from the conversation in a file.", value: "FILE")
    private static let latestChat = Flag("continue", "Take the turn from the latest chat.")
    private static let unasked = Flag("yes", "Do not ask first on a terminal.")
    private static let skip = Flag("skip", "Leave the latest turn's changes for good, so that the turn before is next.")
}

extension ToolChange.Reversal {
    fileprivate var json: JSON {
        [
            "name": .string(change.toolName), "arguments": change.arguments.json, "reverted": .bool(succeeded),
            "message": .string(message),
        ]
    }
}
