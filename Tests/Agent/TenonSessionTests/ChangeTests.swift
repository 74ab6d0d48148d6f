import Foundation
import TenonSession
import TenonTesting
import TestSupport
import Testing

/// Books berths, and notes all that it is asked to do.
private struct Book: PreviewingTool, UndoableTool {
    @Generable struct Arguments {
        let port: String
        let nights: Int?
    }

    let name = "book"
    let description = "Books a berth."
    let changesState = true
    let log: Log

    func preview(arguments: Arguments) async throws -> ToolPreview? {
        guard arguments.port != "Atlantis" else { throw ToolFailure("There is no such port.") }
        log.add("preview")
        return ToolPreview("Book \(arguments.port)", plan: "berth \(log.lines.count)")
    }

    func call(arguments: Arguments) async throws -> String {
        guard arguments.nights != 0 else { throw ToolFailure("Stay a night at least.") }
        try await PluginHost.keepUndo(arguments.port)
        log.add("\(arguments.port): \(try await PluginHost.plan(as: String.self) ?? "any berth")")
        return "Booked."
    }

    func undo(_ port: String) async throws -> String {
        guard port != "Wick" else { throw ToolFailure("The boat is there already.") }
        log.add("cancel \(port)")
        return "Cancelled."
    }
}

private struct Ask: Tool {
    @Generable struct Arguments {}
    let name = "ask"
    let description = "Asks."
    func call(arguments: Arguments) async throws -> String {
        try await String(
            PluginHost.request("session.ask", .init(properties: ["prompt": "Hi", "max_tokens": 7])))
    }
}

struct ChangeTests {
    private let log = Log()

    private func desk(_ replies: ScriptedModel.Reply...) -> LanguageModelSession {
        LanguageModelSession(model: ScriptedModel(replies + [.answer("Done.")]), tools: [Book(log: log), Tide()])
    }

    private func book(_ port: String, nights: Int = 1) -> ScriptedModel.Reply {
        .call("book", #"{"port": "\#(port)", "nights": \#(nights)}"#)
    }

    @Test func aCallThatNobodyIsAskedAboutHasNoPreview() async throws {
        let response = try await desk(.call("tide", oban), book("Oban")).respond(to: "Go.")
        #expect(log.lines == ["Oban: any berth"])
        #expect(response.changes.map(\.outcome) == [.made] && !response.leftChangeUnmade)
    }

    @Test func anotherProcessCarriesOutThePlanThatWasShown() async throws {
        let scratch = try ScratchFolder()
        do {
            let first = desk(book("Oban"))
            first.journal = FileJournal(scratch["journal"])
            first.approver = { _ in .pause }
            let pause = await #expect(throws: LanguageModelSession.Pause.self) { try await first.respond(to: "Go.") }
            #expect(pause?.preview?.text == "Book Oban")
            try FileManager.default.copyItem(at: scratch["journal"], to: scratch["copy"])
        }
        let second = desk()
        try await second.restore(from: FileJournal(scratch["copy"]))
        await #expect(throws: LanguageModelSession.Pause.self) { try await second.resume() }
        #expect(try await second.resume(approval: .approve).changes.map(\.canUndo) == [true])
        #expect(log.lines == ["preview", "Oban: berth 1"])
    }

    @Test func aJournalOfVersion2OpensWithItsPreviewsAndUndo() async throws {
        let scratch = try ScratchFolder()
        try FileManager.default.copyItem(at: Repository.fixture("paused-2.journal"), to: scratch["journal"])
        let session = desk()
        try await session.restore(from: FileJournal(scratch["journal"]))
        let turn = try #require(session.unfinishedTurn)
        #expect(turn.changes.map(\.outcome) == [.made] && turn.changes.map(\.canUndo) == [true])
        #expect(turn.calls.last?.preview?.plan?.jsonString == #"{"seen": "Open"}"#)
    }

    @Test func aPreviewThatFailsFailsTheCall() async throws {
        let session = desk(book("Atlantis"))
        session.approver = { try await $0.preview() == nil ? .deny : .approve }
        let response = try await session.respond(to: "Go.")
        #expect(response.changes.map(\.reason) == ["There is no such port."] && log.lines.isEmpty)
        #expect(response.changes.map(\.outcome) == [.failed] && response.leftChangeUnmade)
    }

    @Test(arguments: [("Oban", false), ("Wick", true)])
    func onlyALaterChangeToTheSameThingMakesUpForAFailure(port: String, isUnmade: Bool) async throws {
        let response = try await desk(book("Oban", nights: 0), book(port)).respond(to: "Go.")
        #expect(response.changes.map(\.outcome) == [.failed, .made] && response.leftChangeUnmade == isUnmade)
    }

    @Test func aCallOfTheSameRoundDoesNotMakeUpForAFailure() async throws {
        let response = try await desk(book("Oban", nights: 0) + book("Oban")).respond(to: "Go.")
        #expect(response.changes.map(\.outcome) == [.failed, .made] && response.leftChangeUnmade)
    }

    @Test func aRefusedReturnToAnEarlierStateIsUnmade() async throws {
        let response = try await desk(book("Oban"), book("Oban", nights: 2), book("Oban")).respond(to: "Go.")
        #expect(response.changes.map(\.outcome) == [.made, .made, .refused] && response.leftChangeUnmade)
    }

    @Test func aToolCanLimitTheAnswerThatItAsksFor() async throws {
        let model = ScriptedModel([.call("ask", "{}"), .answer("Hello."), .answer("Done.")])
        try await LanguageModelSession(model: model, tools: [Ask()]).respond(to: "Go.")
        #expect(model.requests.map(\.generationOptions.maximumResponseTokens) == [nil, 7, nil])
    }

    @Test func aDeniedOrInvalidCallIsRefused() async throws {
        let session = desk(book("Oban"), .call("book", #"{"harbour": 1}"#))
        session.approver = { _ in .deny }
        let response = try await session.respond(to: "Go.")
        #expect(response.changes.map(\.outcome) == [.refused, .refused] && response.leftChangeUnmade)
    }

    @Test func aRepeatRunsOnlyIfItIsApproved() async throws {
        let replies = [book("Oban") + book("Oban"), book("Wick") + book("Oban"), .answer("Done.")]
        let session = LanguageModelSession(model: ScriptedModel(replies + replies), tools: [Book(log: log)])
        let response = try await session.respond(to: "Go.")
        #expect(response.changes.map(\.outcome) == [.made, .refused, .made, .refused] && !response.leftChangeUnmade)

        let asked = Log()
        session.approver = { call in
            asked.add("\(call.isRepeat)")
            return .approve
        }
        #expect(try await session.respond(to: "Again.").changes.allSatisfy { $0.outcome == .made })
        #expect(asked.lines == ["false", "true", "false", "true"])
    }

    @Test func undoGoesNewestFirstAndNamesWhatStays() async throws {
        let model = ScriptedModel([book("Oban"), book("Wick"), .call("tide", oban), book("Leith"), .answer("Done.")])
        let session = LanguageModelSession(model: model, tools: [Book(log: log), Tide(changesState: true)])
        let reversals = try await session.undo(session.respond(to: "Go.").changes)
        #expect(reversals.map(\.succeeded) == [true, false, false, true])
        #expect(reversals[2].message == "The boat is there already.")
        #expect(log.lines.suffix(2) == ["cancel Leith", "cancel Oban"])
    }

    @Test func aConsultedAgentsChangesAreTheTurnsOwn() async throws {
        let consult = Tide { [log] question in
            try await CallingSession.current?.ask(question, of: Profile { Book(log: log) }) ?? ""
        }
        let model = ScriptedModel([
            .call("tide", oban), book("Oban"), .answer("Booked."),
            .call("tide", #"{"port": "Again"}"#), book("Oban"), .answer("Booked."), .answer("Done."),
        ])
        let changes = try await LanguageModelSession(model: model, tools: [consult]).respond(to: "Go.").changes
        #expect(changes.map(\.outcome) == [.made, .refused] && changes.map(\.toolName) == ["book", "book"])
        #expect(try await desk().undo(changes).map(\.succeeded) == [true])
    }

    @Test func aToolIsToldTheUsersWords() async throws {
        let tool = Tide { _ in try await PluginHost.userMessage ?? "" }
        let model = ScriptedModel([.call("tide", oban), .answer("Done.")])
        try await LanguageModelSession(model: model, tools: [tool]).respond(to: "In my own words.")
        #expect(model.requests.last?.transcript.last?.text == "In my own words.")
    }
}
