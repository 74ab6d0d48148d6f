import TenonSession
import TenonTesting
import Testing

@Suite(.timeLimit(.minutes(1))) struct GuardTests {
    /// A model that would call for ever, and a session whose guard stops it.
    func endless(_ reason: StopReason, policy: LoopGuards.Policy) -> LanguageModelSession {
        let model = ScriptedModel { request in
            let count = request.transcript.count
            if request.enabledToolDefinitions.isEmpty { return .answer("I give up.") }
            if request.enabledToolDefinitions.map(\.name) == ["final_answer"] {
                return .call("final_answer", #"{"answer": "I give up."}"#)
            }
            return .call(
                "tide",
                reason == .repeatedCall
                    ? oban : reason == .consecutiveFailures ? #"{"port": \#(count)}"# : #"{"port": "\#(count)"}"#)
        }
        let session = LanguageModelSession(model: model, tools: [Tide()])
        session.guards = LoopGuards(tokenBudget: reason == .tokenBudget ? 3 : 1000, policy: policy)
        return session
    }

    static let reasons: [StopReason] = [.rounds, .repeatedCall, .consecutiveFailures, .tokenBudget]

    @Test(arguments: reasons, [GenerationOptions.ToolCallingMode.allowed, .required])
    func aGuardThrowsAnErrorThatNamesIt(reason: StopReason, mode: GenerationOptions.ToolCallingMode) async throws {
        let session = endless(reason, policy: .throwError)
        await #expect(throws: LoopGuards.Trip(reason: reason)) {
            try await session.respond(to: "Go", options: .init(toolCallingMode: mode))
        }
        #expect(session.transcript.history.isEmpty)
    }

    @Test(arguments: reasons, [GenerationOptions.ToolCallingMode.allowed, .required])
    func orTakesOneLastTurn(reason: StopReason, mode: GenerationOptions.ToolCallingMode) async throws {
        let response = try await endless(reason, policy: .answer).respond(
            to: "Go", options: .init(toolCallingMode: mode))
        #expect(response.stop == reason)
        #expect(response.content == "I give up.")
        #expect(response.transcriptEntries.kinds.count { $0 == "Tool calls" } == (reason == .rounds ? 8 : 3))
    }

    @Test func aCycleCountsAsRepeatingWhateverTheKeyOrderOrSpacing() async throws {
        let calls = [oban, #"{"port":"Wick"}"#, #"{ "port":"Oban" }"#, #"{"port": "Wick"}"#, oban]
        let session = LanguageModelSession(model: ScriptedModel(calls.map { .call("tide", $0) }), tools: [Tide()])
        session.guards.maximumObjections = 0
        await #expect(throws: LoopGuards.Trip(reason: .repeatedCall)) { try await session.respond(to: "Go") }
    }

    @Test func pollingWithNewResultsIsNoRepeat() async throws {
        let log = Log()
        let tide = Tide { _ in
            log.add("poll")
            return "\(log.lines.count)"
        }
        let model = ScriptedModel((1...5).map { _ in .call("tide", oban) } + [.answer("Ready.")])
        #expect(try await LanguageModelSession(model: model, tools: [tide]).respond(to: "Go").stop == .answered)
    }

    @Test func theDeadlineAbandonsAToolThatIgnoresCancellation() async throws {
        let gate = Gate()
        let stuck = Tide { _ in
            await gate.wait()
            return "late"
        }
        let session = LanguageModelSession(model: ScriptedModel([.call("tide", oban)]), tools: [stuck])
        session.guards.deadline = .milliseconds(200)
        session.transcriptErrorHandlingPolicy = .preserveTranscript
        await #expect(throws: LoopGuards.Trip(reason: .deadline)) { try await session.respond(to: "Go") }
        await gate.open()
        #expect(!session.transcript.contains { $0.text == "late" })
    }

    @Test func aModelThatNeverObeysTheModeEnds() async throws {
        let session = LanguageModelSession(model: ScriptedModel { _ in .answer("No.") }, tools: [Tide()])
        await #expect(throws: LoopGuards.Trip(reason: .consecutiveFailures)) {
            try await session.respond(to: "Go", options: .init(toolCallingMode: .required))
        }
    }

    @Test func noToolStartsAfterTheDeadline() async throws {
        let log = Log()
        let slow = Tide(changesState: true) { port in
            log.add(port)
            try await Task.sleep(for: .seconds(60))
            return port
        }
        let model = ScriptedModel([.call("tide", oban) + .call("tide", #"{"port": "Wick"}"#)])
        let profile = Profile { slow }.guards(LoopGuards(deadline: .milliseconds(200)))
        await #expect(throws: LoopGuards.Trip(reason: .deadline)) {
            try await session(model, profile).respond(to: "Go")
        }
        #expect(!log.lines.contains("Wick"))
    }

    @Test func aToolThatIsApprovedTooLateDoesNotRun() async throws {
        let log = Log()
        let tide = Tide {
            log.add($0)
            return $0
        }
        let profile = Profile { tide }.guards(LoopGuards(deadline: .milliseconds(200)))
            .onToolCall { try await Task.sleep(for: .milliseconds(250)) }
            .onToolOutput { try await Task.sleep(for: .milliseconds(50)) }
        let session = session(ScriptedModel([.call("tide", oban)]), profile)
        await #expect(throws: LoopGuards.Trip(reason: .deadline)) { try await session.respond(to: "Go") }
        #expect(log.lines.isEmpty)
    }
}
