import Foundation
import TenonPlugins
import TenonSession
import TestSupport
import Testing

@testable import TenonAgents

@Suite struct AgentFileTests {
    private let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    private func read(_ text: String) async throws -> AgentDefinition {
        try await AgentDefinition.team(startingAt: folder.write(text, to: "é f/agent.md"))[0]
    }

    @Test(arguments: [("", "\n"), ("\u{FEFF}", "\r\n"), ("\n \n", " \t\n")])
    func versionOneReadsHoweverItWasSaved(start: String, lineEnd: String) async throws {
        let clean = try String(contentsOf: Repository.fixture("agent-1.md"), encoding: .utf8)
        let agent = try await read(start + clean.replacing("\n", with: lineEnd))
        #expect(agent.name == "harbour_master")
        #expect(agent.instructions == "You run a harbour.\n\n---\n\nBe brief.")
        #expect(
            agent.options == GenerationOptions(temperature: 0.2, maximumResponseTokens: 300, toolCallingMode: .required)
        )
        var guards = LoopGuards(
            maximumRounds: 4, maximumRepeats: 2, maximumConsecutiveFailures: 2, tokenBudget: 1000,
            deadline: .seconds(1.5), maximumOutputLength: 500, policy: .answer)
        (guards.rechecksAnswers, guards.checksChanges) = (true, true)
        #expect(agent.guards == guards)
        #expect(agent.history.summaryThreshold == 30 && agent.history.dropsToolCalls)
        #expect(agent.sources.map(\.place?.line) == [8, 9, 20].map { $0 + start.count(where: \.isNewline) })
        #expect(agent.sources[1].selection.newNames == ["query": "sql"])
    }

    @Test(arguments: [
        ("model: x\nplugns: [a]", "line 3: Unknown key 'plugns'. Did you mean 'plugins'?"),
        ("guards:\n  round: 2", "line 3: Unknown key 'round'. Did you mean 'rounds'?"),
        ("mode: requird", "Did you mean 'required'?"), ("temperature: nan", "must be a number"),
        ("mode: allowed\nmode: required", "line 3: 'mode' is given twice"), ("version: 2\nnew: key", "Update Tenon"),
        ("name: a\n\tmodel: b", "line 3: The header is not valid YAML"), ("name: &a x\nmodel: *a", "Aliases"),
        ("name: " + String(repeating: "[", count: 100), "nests more than"), ("just words", "key: value"),
        ("\n\nhandOver: nobody.md", "line 4: Cannot read"), ("skills: nowhere", "no SKILL.md"),
        ("plugins: [{config: {}}]", "needs the key 'name'"), ("model: x\nendpoint: ftp://a", "http://"),
        ("mcpServers: {a: {type: http, command: b}}", "must be one of stdio"),
    ])
    func aFaultNamesItsLine(header: String, message: String) async throws {
        let error = await #expect(throws: TenonError.self) { try await read("---\n\(header)\n---\n") }
        #expect(error?.message.contains(message) == true, "\(error?.message ?? "")")
    }

    @Test func theShippedAgentsAskForNothing() async throws {
        for name in ["analyst", "librarian", "writer"] {
            for agent in try await AgentDefinition.team(
                startingAt: Repository.root.appending(path: "agents/\(name).md"))
            {
                #expect(try await agent.demands(beyond: .init()).isEmpty)
            }
        }
    }

    @Test func aTildeStandsForTheHomeFolder() async throws {
        let agent = try await read("---\nplugins: [{name: calculator, permissions: {read: ~/notes}}]\n---\n")
        let notes = URL(filePath: NSHomeDirectory()).resolvingSymlinksInPath().appending(path: "notes")
        #expect(try await agent.demands(beyond: .init()) == ["let the plugin calculator read \(notes.path)"])
    }
}
