import TenonSession
import TenonTesting
import Testing

@Suite(.timeLimit(.minutes(1))) struct ProfileTests {
    let answering = ScriptedModel { _ in .answer("Yes.") }
    let calling = ScriptedModel([.call("tide", oban), .answer("Six.")])

    @Test func theBodyIsEvaluatedBeforeEveryRequest() async throws {
        let next = answering
        let profile = Live { phase in
            if phase == 0 {
                Profile {
                    Instructions("First.")
                    Tide()
                }.onToolOutput { advancePhase() }
            } else {
                Profile { Instructions("Second.") }.model(next).temperature(0.5)
            }
        }
        #expect(try await session(calling, profile).respond(to: "Go").content == "Yes.")
        #expect(calling.requests.map { $0.transcript[0].text } == ["First."])
        #expect(next.requests.map { $0.transcript[0].text } == ["Second."])
        #expect(next.requests[0].generationOptions.temperature == 0.5)
    }

    @Test func evaluatingTheBodyAgainChangesNothing() async throws {
        let session = session(
            answering,
            Live { _ in
                Profile {
                    Instructions("Same.")
                    Tide()
                }
            })
        try await session.respond(to: "One")
        session.prewarm()
        try await session.respond(to: "Two")
        #expect(answering.requests[0].transcript[0] == answering.requests[1].transcript[0])
    }

    @Test func nestedContentConcatenatesWithoutASeparator() async throws {
        struct Ports: DynamicInstructions {
            var body: some DynamicInstructions {
                ForEach(["a", "b"], id: \.self) { name in
                    Instructions(name)
                    Tide(name: name)
                }
            }
        }
        try await session(
            answering,
            Profile {
                Instructions("x")
                Ports()
                Tide()
            }
        ).respond(to: "Go")
        #expect(answering.requests[0].transcript[0].text == "xab")
        #expect(answering.requests[0].enabledToolDefinitions.map(\.name) == ["a", "b", "tide"])
    }

    @Test func theCallSiteBeatsInnerModifiersWhichBeatOuterOnes() async throws {
        let profile = Profile { Tide() }.temperature(0.1).maximumResponseTokens(nil).toolCallingMode(.required)
            .temperature(0.9).maximumResponseTokens(7).reasoningLevel(.deep)
        try await session(answering, profile).respond(to: "Go", options: .init(toolCallingMode: .disallowed))
        #expect(
            answering.requests[0].generationOptions
                == .init(temperature: 0.1, maximumResponseTokens: 7, toolCallingMode: .disallowed))
        #expect(answering.requests[0].contextOptions.reasoningLevel == .deep)
    }

    @Test func repeatedHooksAllRunOutermostFirst() async throws {
        struct Noting: LanguageModelSession.DynamicProfileModifier {
            let log: Log
            func body(content: Content) -> some DynamicProfile { content.onPrompt { [log] in log.add("custom") } }
        }
        let log = Log()
        try await session(
            answering, Profile {}.onPrompt { log.add("inner") }.modifier(Noting(log: log)).onPrompt { log.add("outer") }
        ).respond(to: "Go")
        #expect(log.lines == ["outer", "custom", "inner"])
    }

    @Test func hooksFollowTheTurnAndOnPromptRunsOnce() async throws {
        let log = Log()
        let model = ScriptedModel { request in
            log.add("request")
            return request.transcript.count == 2 ? .reasoning("Hm.") + .call("tide", oban) : .answer("Six.")
        }
        let tide = Tide { port in
            log.add("tool")
            return port
        }
        let profile = Profile { tide }
            .onPrompt {
                @SessionProperty(\.history) var history
                log.add("prompt \(history.count)")
            }
            .onReasoning { log.add("reasoning \($0)") }.onToolCall { log.add("call \($0.toolName)") }
            .onToolOutput { log.add("output \($1)") }.onResponse { log.add("response \($0)") }
        try await session(model, profile).respond(to: "Go")
        #expect(
            log.lines == [
                "prompt 1", "request", "reasoning Hm.", "call tide", "tool", "output Oban", "request", "response Six.",
            ])
    }

    @Test func aSwitchDeactivatesThenActivatesThenPrompts() async throws {
        let log = Log()
        func noted(_ name: String) -> some LanguageModelSession.DynamicProfile {
            Profile {}.onActivate { log.add("+\(name)") }.onDeactivate { log.add("-\(name)") }.onPrompt {
                log.add(name)
            }
        }
        let session = session(answering, Live { phase in if phase == 0 { noted("a") } else { noted("b") } })
        try await session.respond(to: "One")
        try await session.respond(to: "Two")
        session.properties.phase = 1
        try await session.respond(to: "Three")
        #expect(log.lines == ["+a", "a", "a", "-a", "+b", "b"])
    }

    @Test func transformsRunOutermostFirstAndSpareTheInstructionsAndTheTranscript() async throws {
        let log = Log()
        let profile = Profile { Instructions("Stay.") }
            .historyTransform {
                log.add("inner \($0.map(\.text))")
                return $0
            }
            .historyTransform {
                log.add("outer \($0.map(\.text))")
                return $0.suffix(1)
            }
        let session = session(answering, profile)
        try await session.respond(to: "One")
        try await session.respond(to: "Two")
        #expect(log.lines.suffix(2) == [#"outer ["One", "Yes.", "Two"]"#, #"inner ["Two"]"#])
        #expect(answering.requests[1].transcript.map(\.text) == ["Stay.", "Two"])
        #expect(session.transcript.count == 5)
    }

    @Test func aHookWritesTheHistoryForGood() async throws {
        let profile = Profile { Instructions("Stay.") }.onResponse {
            @SessionProperty(\.history) var history
            history = history.suffix(1)
        }
        let session = session(answering, profile)
        try await session.respond(to: "One")
        #expect(session.transcript.map(\.text) == ["Stay.", "Yes."])
    }

    @Test func aToolWritesPropertiesButNotTheHistory() async throws {
        let tide = Tide { port in
            @SessionProperty(\.history) var history
            advancePhase()
            history = []
            return port
        }
        let session = session(calling, Profile { tide })
        await #expect(throws: LanguageModelSession.Error.transcriptMutationWhileResponding) {
            try await session.respond(to: "Go")
        }
        #expect(session.properties.phase == 1)
    }

    @Test func aTraceNamesTheCauseOfACacheMiss() async throws {
        let profile = Live { phase in
            if phase == 0 {
                Profile { Tide() }.onToolOutput { advancePhase() }
            } else {
                Profile {
                    Tide()
                    Tide(name: "wind")
                }
            }
        }
        let session = session(calling, profile)
        session.trace = Trace()
        try await session.respond(to: "Go")
        #expect(session.trace?.jsonString.contains(#""cache_miss": "the tools changed: added wind""#) == true)
    }
}
