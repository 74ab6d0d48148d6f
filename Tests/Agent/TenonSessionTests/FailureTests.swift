import TenonSession
import TenonTesting
import Testing

@Suite(.timeLimit(.minutes(1))) struct FailureTests {
    let model = ScriptedModel([.call("tide", oban), .answer("Six.")])

    @Test(arguments: [nil, TranscriptErrorHandlingPolicy.revertTranscript, .preserveTranscript])
    func aThrowingToolEndsTheTurn(policy: TranscriptErrorHandlingPolicy?) async throws {
        let session = LanguageModelSession(model: model, tools: [Tide { _ in throw Boom() }])
        session.transcriptErrorHandlingPolicy = policy
        let error = await #expect(throws: LanguageModelSession.ToolCallError.self) {
            try await session.respond(to: "Go")
        }
        #expect(error?.underlyingError is Boom)
        #expect(model.requests.count == 1)
        #expect(
            session.transcript.kinds
                == (policy == .preserveTranscript ? ["Instructions", "Prompt", "Tool calls"] : ["Instructions"]))
        #expect(!session.isResponding)
    }

    @Test func aThrowingCallHookStopsTheToolAndIsWrapped() async throws {
        let log = Log()
        let tide = Tide {
            log.add($0)
            return $0
        }
        let session = session(model, Profile { tide }.onToolCall { throw Boom() })
        await #expect(throws: LanguageModelSession.ToolCallError.self) { try await session.respond(to: "Go") }
        #expect(log.lines.isEmpty && session.transcript.history.isEmpty)
    }

    @Test func anyOtherHooksErrorReachesTheCallerAsItIs() async throws {
        let session = session(
            model, Profile { Tide() }.onResponse { throw Boom() }.transcriptErrorHandlingPolicy(.preserveTranscript))
        session.transcriptErrorHandlingPolicy = .revertTranscript
        await #expect(throws: Boom.self) { try await session.respond(to: "Go") }
        #expect(session.transcript.history.count == 4)
    }

    /// A session, and its turn stuck in a tool until `release` opens.
    func stuck(until release: Gate) async -> (LanguageModelSession, Task<String, any Error>) {
        let started = Gate()
        let tide = Tide { port in
            await started.open()
            await release.wait()
            return port
        }
        let session = LanguageModelSession(model: model, tools: [tide])
        let turn = Task { try await session.respond(to: "Go").content }
        await started.wait()
        return (session, turn)
    }

    @Test func cancellingUndoesTheTurnWithoutWaitingForTheTool() async throws {
        let release = Gate()
        let (session, turn) = await stuck(until: release)
        turn.cancel()
        await #expect(throws: CancellationError.self) { try await turn.value }
        #expect(session.transcript.history.isEmpty)
        await release.open()
    }

    @Test func aSecondRequestIsRefusedAndTheFirstGoesOn() async throws {
        let release = Gate()
        let (session, turn) = await stuck(until: release)
        #expect(session.isResponding)
        await #expect(throws: LanguageModelSession.Error.concurrentRequests) { try await session.respond(to: "Me too") }
        await release.open()
        #expect(try await turn.value == "Six.")
        #expect(session.transcript.history.count == 4)
    }

    @Test func writingTheTranscriptMidResponseFailsTheTurn() async throws {
        let release = Gate()
        let (session, turn) = await stuck(until: release)
        session.transcript = Transcript()
        await release.open()
        await #expect(throws: LanguageModelSession.Error.transcriptMutationWhileResponding) { try await turn.value }
        #expect(session.transcript.kinds == ["Instructions"])
    }

    @Test func sixteenSessionsSurviveRandomCancellation() async throws {
        let model = ScriptedModel { request in
            try await Task.sleep(for: .microseconds(200))
            return request.transcript.last?.isPrompt == true
                ? .call("tide", oban) + .call("tide", oban) : .answer("It is at six.")
        }
        let trace = Trace()
        try await withThrowingTaskGroup { group in
            for seed in 0..<16 as Range<UInt64> {
                group.addTask {
                    var random = SeededGenerator(seed: seed)
                    let session = LanguageModelSession(model: model, tools: [Tide()])
                    session.trace = trace
                    var answered = 0
                    for _ in 0..<20 {
                        let turn = Task { try await session.streamResponse(to: "Go").collect().content }
                        if Bool.random(using: &random) {
                            try await Task.sleep(for: .microseconds(Int.random(in: 0..<2000, using: &random)))
                            turn.cancel()
                        }
                        if case .success = await turn.result { answered += 1 }
                    }
                    #expect(answered > 0 && session.transcript.history.count == answered * 5)
                }
            }
            try await group.waitForAll()
        }
    }
}
