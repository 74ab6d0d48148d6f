import Foundation
import TenonAgents
import TenonJSON
import TenonSession

extension Command {
    static let sessions: [Command] = [
        Command(name: "sessions", summary: "List the saved chats, the latest first.", flags: [.json], run: listChats),
        Command(
            name: "sessions remove", summary: "Delete saved chats.",
            operands: [Operand("NAME", "A chat's name, as listed.", count: .any)], flags: [everyChat, .json],
            run: removeChats),
    ]

    private static let everyChat = Flag("all", "Delete every saved chat.")

    private static func listChats(_ arguments: Arguments) throws -> ExitStatus {
        let chats = ChatStore(home: Home()).all.map { url, date in
            let opening: String
            do {
                opening = try SessionFile(url).contents()?.transcript.first(where: \.isPrompt)?.text ?? ""
            } catch {
                opening = "(It cannot be read: \(error.message))"
            }
            return (url: url, date: date.formatted(.iso8601), opening: opening)
        }
        if arguments.has(.json) {
            let rows = chats.map { chat -> JSON in
                [
                    "name": .string(name(of: chat.url)), "path": .string(chat.url.path), "used": .string(chat.date),
                    "opening": .string(chat.opening),
                ]
            }
            Console.print(json: .array(rows))
        } else if let first = chats.first {
            for chat in chats { Console.print("\(name(of: chat.url))  \(chat.date)  \(chat.opening.excerpt(60))") }
            Console.note("They are in \(first.url.deletingLastPathComponent().path), as NAME.json for --session.")
        } else {
            Console.note("There are no saved chats. 'tenon chat' saves one.")
        }
        return .done
    }

    private static func removeChats(_ arguments: Arguments) async throws -> ExitStatus {
        guard arguments.operands.isEmpty == arguments.has(everyChat) else {
            throw TenonError(.usage, "Name the chats to delete, or pass --all.")
        }
        let all = ChatStore(home: Home()).all.map(\.url)
        if let unknown = arguments.operands.first(where: { !all.map(name).contains($0) }) {
            throw TenonError(.invalidInput, "No chat is saved as '\(unknown)'. 'tenon sessions' lists them.")
        }
        let chosen = all.filter { arguments.has(everyChat) || arguments.operands.contains(name(of: $0)) }
        for url in chosen {
            let file = try SessionFile(url)
            try UndoHistory(home: Home()).forget(file)
            try await file.delete()
            try await TrustStore(home: Home()).forget(file.url)
            if !arguments.has(.json) { Console.print("Removed \(name(of: url)).") }
        }
        if arguments.has(.json) { Console.print(json: ["removed": .array(chosen.map(name).map(JSON.string))]) }
        return .done
    }

    private static func name(of chat: URL) -> String { chat.deletingPathExtension().lastPathComponent }
}
