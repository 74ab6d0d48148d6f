import Synchronization
import TenonSession
import TenonTesting
import Testing

/// The checks with a model that has no mask and no odds, as a server's has not.
struct CheckTests {
    private let log = Log()

    private func tool(_ name: String = "tide", changesState: Bool = false, onlyReads: Bool = false) -> Tide {
        Tide(name: name, changesState: changesState, onlyReads: onlyReads) { [log] port in
            log.add("\(name) \(port)")
            guard port != "Atlantis" else { throw ToolFailure("There is no such port.") }
            return "At 06:12."
        }
    }

    /// A model that gives these replies in turn, and `kind` whenever it is asked whether a change is wanted.
    private func model(_ replies: [ScriptedModel.Reply], kind: String = "look") -> ScriptedModel {
        let rest = Mutex(replies[...])
        return ScriptedModel { request in
            guard request.question == nil else { return .answer(#"{"kind": "\#(kind)"}"#) }
            return try #require(rest.withLock { $0.popFirst() })
        }
    }

    private func session(_ model: ScriptedModel, _ tools: [any Tool]) -> LanguageModelSession {
        let session = LanguageModelSession(model: model, tools: tools)
        (session.guards.checksChanges, session.guards.rechecksAnswers) = (true, true)
        return session
    }

    @Test(arguments: [("Oban", "already"), ("Atlantis", "would fail again")])
    func aRepeatIsSentBackAndLeavesNoTrace(port: String, words: String) async throws {
        let call = ScriptedModel.Reply.call("tide", #"{"port": "\#(port)"}"#)
        let model = model([call, call, .answer("Done.")])
        let response = try await LanguageModelSession(model: model, tools: [tool()]).respond(to: "Go")
        #expect(log.lines == ["tide \(port)"])
        #expect(response.transcriptEntries.kinds == ["Tool calls", "Tool output", "Response"])
        #expect(model.requests[2].transcript.last?.text.contains(words) == true)
    }

    @Test func aReaderThatIsRepeatedSitsOutOneStep() async throws {
        let model = model([.call("tide", oban), .call("tide", oban), .call("other", oban), .answer("Done.")])
        _ = try await LanguageModelSession(model: model, tools: [tool(onlyReads: true), tool("other")]).respond(
            to: "Go")
        #expect(model.requests.map(\.enabledToolDefinitions.count) == [2, 2, 1, 2])
    }

    @Test(arguments: [(true, 1), (false, 2)])
    func aReadIsRepeatedOnlyAfterWhatMayHaveBeenAChange(onlyReads: Bool, count: Int) async throws {
        let model = model([.call("tide", oban), .call("other", oban), .call("tide", oban), .answer("Done.")])
        _ = try await LanguageModelSession(model: model, tools: [tool(), tool("other", onlyReads: onlyReads)])
            .respond(to: "Go")
        #expect(log.lines.count { $0 == "tide Oban" } == count)
    }

    @Test(arguments: [("change", ["book Oban"]), ("look", []), ("neither", ["book Oban"])], [0, 3])
    func aChangeRunsUnlessTheModelFindsThatNoneWasAskedFor(finding: (String, [String]), limit: Int) async throws {
        let model = model([.call("book", oban), .answer("Done.")], kind: finding.0)
        let session = session(model, [tool(), tool("book", changesState: true)])
        session.guards.maximumObjections = limit
        _ = try await session.respond(to: "Go")
        #expect(log.lines == finding.1)
        #expect(model.requests.last { $0.question == nil }?.enabledToolDefinitions.count == (finding.1.isEmpty ? 1 : 2))
    }

    @Test func inTheLibraryNoQuestionIsAskedUnlessThatIsTurnedOn() async throws {
        let model = model([.call("book", oban), .answer("Done.")])
        _ = try await LanguageModelSession(model: model, tools: [tool("book", changesState: true)]).respond(to: "Go")
        #expect(log.lines == ["book Oban"] && model.requests.count == 2)
    }

    @Test func requiredModeAdmitsAnyChange() async throws {
        let model = model([.call("book", oban), .call("final_answer", #"{"answer": "Done."}"#)])
        _ = try await session(model, [tool("book", changesState: true), FinalAnswerTool()])
            .respond(to: "Go", options: .init(toolCallingMode: .required))
        #expect(log.lines == ["book Oban"])
    }

    @Test func anUntriedChangeIsPointedOutOnceAndNeverForced() async throws {
        let model = model([.answer("Done."), .answer("I cannot.")], kind: "change")
        let response = try await session(model, [tool("book", changesState: true)]).respond(to: "Book Oban.")
        #expect(response.content == "I cannot." && log.lines.isEmpty)
        #expect(model.requests.count { $0.question != nil } == 1)
        #expect(model.requests.last?.transcript.last?.text.contains("no call has made it") == true)
        #expect(model.requests.last?.generationOptions.toolCallingMode == .allowed)
    }

    @Test func aCallOfAToolThatIsNotThereIsNoTryAtAChange() async throws {
        let model = model([.call("reserve", "{}"), .answer("Done."), .answer("Done.")], kind: "change")
        let response = try await session(model, [tool("book", changesState: true)]).respond(to: "Book Oban.")
        #expect(response.changes.isEmpty && response.leftChangeUnmade)
    }

    @Test func theQuestionShowsOnlyWhatTheProfileLetsTheModelSee() async throws {
        let model = model([.answer("No.")])
        let profile = Profile { tool("book", changesState: true) }.historyTransform { history in
            history.map { $0.isPrompt ? $0.replacingSegments(with: .init(text: "Hidden.")) : $0 }
        }
        let session = LanguageModelSession(profile: profile, defaultModel: model)
        session.guards.checksChanges = true
        _ = try await session.respond(to: "A secret.")
        #expect(model.requests.compactMap(\.question?.text) == ["Hidden."])
    }

    @Test func aMadeUpFigureLeadsToNoSecondChange() async throws {
        let wick = #"{"port": "Wick"}"#
        let model = model(
            [.call("book", oban) + .call("send", oban), .answer("At 555."), .call("book", wick), .answer("At 06:12.")],
            kind: "change")
        let tools = [tool(onlyReads: true), tool("book", changesState: true), tool("send"), tool("spare")]
        let response = try await session(model, tools).respond(to: "Book Oban.")
        #expect(response.content == "At 06:12." && log.lines == ["book Oban", "send Oban"])
        #expect(model.requests.last?.enabledToolDefinitions.map(\.name) == ["tide", "spare"])
    }

    @Test func aFirstChangeMayFollowOnceTheFigureIsFound() async throws {
        let model = model([
            .call("tide", oban), .answer("At 555."), .call("book", #"{"port": "Wick"}"#), .call("book", oban),
            .answer("Done."),
        ])
        let session = LanguageModelSession(
            model: model, tools: [tool(onlyReads: true), tool("book", changesState: true)])
        session.guards.rechecksAnswers = true
        let response = try await session.respond(to: "Book Oban.")
        #expect(response.changes.map(\.outcome) == [.refused, .made] && log.lines == ["tide Oban", "book Oban"])
    }

    @Test func allChecksShareOneLimit() async throws {
        let model = model([.call("tide", oban), .call("tide", oban), .answer("At 555.")])
        let session = session(model, [tool()])
        session.guards.maximumObjections = 1
        #expect(try await session.respond(to: "Go").unsupported == ["555"])
    }
}
