import TenonSession
import TenonTesting
import TenonUtilities
import Testing

@Suite(.timeLimit(.minutes(1))) struct OrchestrationTests {
    @Test func theNextProfileFinishesTheSameResponse() async throws {
        struct Desk: LanguageModelSession.DynamicProfile {
            @SessionProperty(\.baton) var baton
            var body: some DynamicProfile {
                if baton == "editor" {
                    Profile { Instructions("Edit.") }
                } else {
                    Profile { HandOverTool(to: "editor", description: "Shortens drafts.") }
                }
            }
        }
        let model = ScriptedModel([.call("hand_over_to_editor"), .answer("Short.")])
        #expect(
            try await LanguageModelSession(profile: Desk(), defaultModel: model).respond(to: "Long").content == "Short."
        )
        #expect(model.requests[1].transcript.prefix(2).map(\.text) == ["Edit.", "Long"])
    }

    @Test func aFriendSeesOnlyTheQuestion() async throws {
        let model = ScriptedModel([.call("ask", #"{"question": "Why?"}"#), .answer("Because."), .answer("Done.")])
        let friend = ConsultTool(name: "ask", description: "A sage.") { Profile { Instructions("Be wise.") } }
        let session = LanguageModelSession(model: model, tools: [friend], instructions: "Private.")
        try await session.respond(to: "Secret")
        #expect(model.requests[1].transcript.map(\.text) == ["Be wise.", "Why?"])
        #expect(session.transcript[3].text == "Because.")
    }

    @Test func consultationsStopAtTheDepthLimit() async throws {
        struct Endless: LanguageModelSession.DynamicProfile {
            var body: some DynamicProfile {
                Profile {
                    ConsultTool(name: "ask", description: "Again.") {
                        LanguageModelSession.AnyDynamicProfile(Endless())
                    }
                }
            }
        }
        let model = ScriptedModel { request in
            if case .toolOutput(let output) = request.transcript.last {
                .answer(output.description)
            } else {
                .call("ask", #"{"question": "?"}"#)
            }
        }
        #expect(
            try await LanguageModelSession(profile: Endless(), defaultModel: model).respond(to: "Go").content.contains(
                "nested 3 deep"))
        #expect(model.requests.count == 8)
    }

    struct Skilled: DynamicInstructions {
        let activations = SkillActivations()
        var toggles = false

        var body: some DynamicInstructions {
            Skills(activations: activations, strictSchema: true) {
                Skill(name: "style", description: "House style.", prompt: "Use short words.")
                Skill(name: "archive", description: "Old records.", allowsDeactivation: toggles) {
                    Instructions("Cite the year.")
                    Lookup()
                }
            }
        }
    }

    @Test func aPromptSkillLeavesTheInstructionsAlone() async throws {
        let model = ScriptedModel([.call("activate_skill", #"{"skill": "style"}"#), .answer("Yes.")])
        try await LanguageModelSession(model: model, dynamicInstructions: Skilled()).respond(to: "Go")
        #expect(
            model.requests[0].transcript[0].text.contains("- style [on demand]: House style.\n- archive [inactive]"))
        #expect(model.requests[0].transcript[0] == model.requests[1].transcript[0])
        #expect(model.requests[1].transcript.last?.text == "Use short words.")
    }

    @Test func anInstructionsSkillBringsItsToolsAndLeavesAStrictSchema() async throws {
        let model = ScriptedModel([.call("activate_skill", #"{"skill": "archive"}"#), .answer("Yes.")])
        try await LanguageModelSession(model: model, dynamicInstructions: Skilled()).respond(to: "Go")
        let after = model.requests[1]
        #expect(after.transcript[0].text.contains("[active]: Old records.\nCite the year."))
        #expect(after.enabledToolDefinitions.map(\.name) == ["lookup", "activate_skill"])
        #expect(!after.enabledToolDefinitions[1].parameters.debugDescription.contains("archive"))
    }

    @Test func aSkillThatAllowsItTogglesOff() async throws {
        let toggle = #"{"skill": "archive"}"#
        let model = ScriptedModel([.call("toggle_skill", toggle), .call("toggle_skill", toggle), .answer("Yes.")])
        try await LanguageModelSession(model: model, dynamicInstructions: Skilled(toggles: true)).respond(to: "Go")
        #expect(model.requests.map(\.enabledToolDefinitions.count) == [1, 2, 1])
    }
}
