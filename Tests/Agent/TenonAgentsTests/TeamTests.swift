import Foundation
import TenonAgents
import TenonMCP
import TenonPlugins
import TenonSession
import TenonTesting
import TestSupport
import Testing

@Suite struct TeamTests {
    private func session(_ files: KeyValuePairs<String, String>, model: ScriptedModel) async throws
        -> LanguageModelSession
    {
        let folder = try ScratchFolder()
        let urls = try files.map { try folder.write($1, to: $0) }
        let options = Team.Options(
            plugins: Plugin.Options(), observer: CallObserver(approver: { _ in .approve }), model: { _ in model },
            connect: { try await MCPClient($0) })
        defer { withExtendedLifetime(folder) {} }
        return try await Team(AgentDefinition.team(startingAt: urls[0]), options: options).session()
    }

    @Test func agentsHandOverBackAndForth() async throws {
        let model = ScriptedModel([.call("hand_over_to_b"), .answer("B."), .call("hand_over_to_a"), .answer("A.")])
        let session = try await session(
            ["a.md": "---\nhandOver: team/b.md\n---\nBe A.", "team/b.md": "---\nhandOver: ../a.md\n---\nBe B."],
            model: model)
        for prompt in ["One", "Two"] { try await session.respond(to: prompt) }
        #expect(model.requests.map { $0.transcript[0].text } == ["Be A.", "Be B.", "Be B.", "Be A."])
    }

    @Test func aConsultedAgentSeesOnlyTheQuestion() async throws {
        let model = ScriptedModel([.call("ask_b", #"{"question": "Why?"}"#), .answer("Because."), .answer("So.")])
        let session = try await session(["a.md": "---\nconsult: b.md\n---\nBe A.", "b.md": "Be B."], model: model)
        try await session.respond(to: "A secret")
        #expect(model.requests[1].transcript.map(\.text) == ["Be B.", "Why?"])
        #expect(model.requests[2].transcript.last?.text == "Because.")
    }

    @Test func aSkillIsShownOnlyWhenAskedFor() async throws {
        let model = ScriptedModel([.call("activate_skill", #"{"skill": "knots"}"#), .answer("A bowline.")])
        let skill = "---\ndescription: Tying up.\nlicense: MIT\n---\nUse a bowline."
        try await session(["a.md": "---\nskills: skills\n---\n", "skills/knots/SKILL.md": skill], model: model).respond(
            to: "How?")
        #expect(model.requests[0].transcript[0].text.contains("Tying up."))
        #expect(model.requests.map { "\($0.transcript.map(\.text))".contains("Use a bowline.") } == [false, true])
    }

    @Test func theHistoryPolicyNarrowsWhatTheModelSees() async throws {
        let model = ScriptedModel { _ in .answer("Yes.") }
        let session = try await session(["a.md": "---\nhistory: {entries: 3}\n---\nBe A."], model: model)
        for prompt in ["1", "2", "3"] { try await session.respond(to: prompt) }
        #expect(model.requests.last?.transcript.map(\.text) == ["Be A.", "2", "Yes.", "3"])
        #expect(session.transcript.count == 7)
    }

    @Test func aLongSkillReachesTheModelWhole() async throws {
        let model = ScriptedModel([.call("activate_skill", #"{"skill": "knots"}"#), .answer("A bowline.")])
        let text = (1...900).map { "Rule \($0) is to use a bowline." }.joined(separator: "\n")
        let skill = "---\ndescription: Tying up.\n---\n" + text
        try await session(["a.md": "---\nskills: skills\n---\n", "skills/knots/SKILL.md": skill], model: model).respond(
            to: "How?")
        #expect(model.requests[1].transcript.last?.text.contains(text) == true)
    }
}
