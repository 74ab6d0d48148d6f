import Foundation
import TenonJSON
import TestSupport
import Testing

@Suite struct GroundedRunTests {
    @Test func onlyTheAnswerThatStandsReachesAPipe() async throws {
        let stage = try Stage(calculates("6*7"), says("It is 43."), says("It is 42."))
        let run = try await stage.tenon("run", "Go", "--plugin", "calculator", "--grounded")
        #expect(run.status == 0 && run.output == "It is 42.\n")
    }

    @Test(arguments: [("--strict", 0), ("--grounded", 1)] as [(String, Int32)])
    func aFigureThatStaysIsFlagged(flag: String, status: Int32) async throws {
        let stage = try Stage(calculates("6*7"), says("It is 43."))
        let run = try await stage.tenon("run", "Go", "--plugin", "calculator", "--json", flag)
        #expect(try run.status == status && run.json["unsupported"] == ["43"])
        #expect(run.errors.contains("No prompt or result gives 43"))
        #expect(stage.server.requests.count == 3)
    }

    @Test func aTraceExplainsTheAnswer() async throws {
        let stage = try Stage(calculates("6*7"), says("It is 43."))
        try await stage.tenon("run", "Six sevens?", "--plugin", "calculator", "--trace", "trace.json")
        let page = try await tenon("trace", stage.folder["trace.json"].path, "--html").output
        for words in ["question: Six sevens?", "answer: It is 43.", "sent back for a figure", "no source has 43"] {
            #expect(page.contains(words))
        }
    }

    @Test(arguments: [
        ("calculator", "Do all arithmetic"), ("clock", "Work out dates"),
    ])
    func aPluginsInstructionsReachTheModelBeforeTheAgents(plugin: String, words: String) async throws {
        let stage = try Stage(says("Yes."))
        try await stage.tenon("run", "Go", "--plugin", plugin, "--instructions", "Be brief.")
        #expect(
            stage.messages().first?.hasPrefix(words) == true && stage.messages().first?.hasSuffix("Be brief.") == true)
    }

    @Test func everyLineOfAPageReachesTheModel() async throws {
        let stage = try Stage(calls("read_file", #"{"path": "log.txt"}"#), says("Yes."))
        let lines = (1...1000).map { "Entry \($0): the ferry left on time." }
        try stage.folder.write(lines.joined(separator: "\n"), to: "log.txt")
        try await stage.tenon("run", "Go", "--plugin", "files")
        let page = try #require(stage.messages().last).split(separator: "\n").map(String.init)
        #expect(page.last?.hasSuffix("continue at line \(page.count).]") == true)
        #expect(page.dropLast() == lines.prefix(page.count - 1))
    }
}
