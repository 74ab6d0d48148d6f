import Foundation
import Tenon
import TenonJSON
import TestSupport
import Testing

@Suite struct SessionFileTests {
    @Test func aConversationResumesWithItsInstructions() async throws {
        let stage = try Stage(says("Hello, Ada."), says("Ada."))
        try await stage.tenon("run", "I am Ada.", "--instructions", "Be brief.", "--session", "talk.json")
        try await stage.tenon("run", "Who am I?", "--session", "talk.json")
        #expect(stage.messages() == ["Be brief.", "I am Ada.", "Hello, Ada.", "Who am I?"])
        #expect(try JSONDecoder().decode(Transcript.self, from: Data(contentsOf: stage.folder["talk.json"])).count == 5)
        #expect(stage.folder.names == [".home", "talk.json"])
    }

    @Test func processesThatShareAFileLoseNoTurn() async throws {
        let stage = try Stage(says("Noted."))
        let processes = try (1...6).map { try stage.start("run", "Turn \($0)", "--session", "talk.json") }
        for process in processes { #expect(await process.outcome().status == 0) }
        #expect(stage.messages().filter { $0.hasPrefix("Turn") }.sorted() == (1...6).map { "Turn \($0)" })
    }

    @Test(arguments: [
        #"{"type": "FoundationModels.Transcript", "vers"#, #"{"name": "another file"}"#,
        #"{"type": "FoundationModels.Transcript", "version": 2, "transcript": {"entries": []}}"#,
    ])
    func aDamagedOrNewerFileIsLeftAlone(text: String) async throws {
        let stage = try Stage(says("Hi."))
        try stage.folder.write(text, to: "talk.json")
        let run = try await stage.tenon("run", "Hi", "--session", "talk.json", "--json")
        #expect(run.errorCode == "invalid_session")
        #expect(try stage.text(of: "talk.json") == text)
    }

    @Test func aFailedTurnLeavesTheFileAsItWas() async throws {
        let stage = try Stage { $1.stream($0.number == 0 ? says("Hi.") : [delta(["content": "Cut"])], ending: "") }
        try await stage.tenon("run", "Hi", "--session", "talk.json")
        let saved = try stage.text(of: "talk.json")
        #expect(try await stage.tenon("run", "More", "--session", "talk.json", "--json").errorCode == "server")
        #expect(try stage.text(of: "talk.json") == saved)
    }

    @Test func versionOneStillResumesWithTheAgentThatHeldIt() async throws {
        let stage = try Stage(says("Done."))
        try stage.folder.write(
            String(contentsOf: Repository.fixture("session-1.json"), encoding: .utf8), to: "talk.json")
        try stage.folder.write("---\nhandOver: writer.md\n---\nYou analyse.", to: "analyst.md")
        try stage.folder.write("You write.", to: "writer.md")
        try await stage.tenon("run", "Shorter.", "--agent", "analyst.md", "--session", "talk.json")
        #expect(stage.messages().first == "You write.")
        #expect(stage.messages().suffix(2) == ["Dear Ada, it is done.", "Shorter."])
    }
}
