import Foundation
import PluginTestSupport
import TenonJSON
import TenonSupport
import TestSupport
import Testing

@Suite struct EvalCommandTests {
    let folder: ScratchFolder
    /// Calls `calculate` with the prompt, whatever it is, and then repeats the output.
    let server: LoopbackServer

    init() throws {
        folder = try ScratchFolder()
        server = try LoopbackServer { request, response in
            let last = request.json["messages"]?.array?.last
            let arguments: JSON = ["expression": last?["content"]]
            let call: JSON = ["id": "c", "function": ["name": "calculate", "arguments": arguments]]
            let message: JSON = last?["role"] == "tool" ? ["content": last?["content"]] : ["tool_calls": [call]]
            response.send(body: (["choices": [["message": message]]] as JSON).text().utf8)
        }
    }

    func eval(_ lines: [String], _ flags: String...) async throws -> ChildProcess.Outcome {
        let cases = try folder.write("\u{FEFF}" + lines.joined(separator: " \r\n\r\n"), to: "mes cas/été.jsonl")
        let command =
            [tenonPath, "eval", cases.path, "--model", "mock", "--endpoint", server.url.absoluteString] + flags
        return try await ChildProcess(command, in: folder.url).outcome()
    }

    func inline(_ id: String, expecting expression: String) -> String {
        """
        {"id": "\(id)", "prompt": "1+1", "tools": [{"name": "calculate"}], \
        "expected": [{"name": "calculate", "arguments": {"expression": ["\(expression)"]}}]}
        """
    }

    @Test func aCaseWithPluginsGoesThroughTheWholeLoop() async throws {
        try await PluginFixture.buildBundled()
        let cases = [
            #"{"category": "sums", "prompt": "6*7", "answer": 42}"#,
            #"{"category": "sums", "prompt": "2+2", "answer": 5}"#,
        ]
        let outcome = try await eval(cases, "--plugin", "calculator", "--threshold", "0.6", "--trace", "trace.json")
        #expect(outcome.status == 1)
        #expect(outcome.output.contains(/✘ 2\n +prompt +2\+2\n +expected +an answer with '5'\n +called .* → 4\n/))
        #expect(outcome.output.contains(/sums +1\/2 +50.0% +9.5% to 90.5%/))
        #expect(outcome.errors.contains("below the threshold"))
        let timeline = try await tenon("trace", folder["trace.json"].path).output
        #expect(timeline.contains(/4 model requests .*, 2 tool calls .*, 0 cache misses/))
    }

    @Test func aRunResumesAndIsComparedWithAnother() async throws {
        let cases = [inline("a", expecting: "1 + 1"), inline("b", expecting: "2")]
        #expect(try await eval(cases, "--output", "before", "--limit", "1", "--threshold", "1").status == 0)
        let lines = try await eval(cases, "--output", "before", "--json").output.split(separator: "\n")
        #expect(try lines.map { try JSON(parsing: String($0))["passed"] } == [true, false])
        #expect(server.requests.count == 2)
        #expect(try await eval(cases, "--output", "before", "--max-tokens", "9").errors.contains("other options"))

        _ = try await eval([cases[0], inline("b", expecting: "1+1")], "--output", "after")
        let comparison = try await tenon("eval", "compare", "before", "after", in: folder.url).output
        #expect(comparison.contains("Fixed: b\n"))
        #expect(comparison.contains("1 → 2 of 2 pass"))
    }

    @Test func anErrorThatEveryCaseHasStopsTheRun() async throws {
        let outcome = try await eval(Array(repeating: #"{"prompt": "a"}"#, count: 9), "--mode", "required")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("Stopped after 3 cases"))
    }

    @Test(arguments: [("--threshold", "80"), ("--only", "nothing"), ("--threshold", "0.5")])
    func wrongUsageRunsNothing(flag: String, value: String) async throws {
        #expect(try await eval([#"{"prompt": "a"}"#], flag, value).status == 2)
        #expect(server.requests.isEmpty)
    }

    @Test func casesThatRunAtOnceAreReportedInOrder() async throws {
        let ids = (1...9).map { "case \($0)" }
        let output = try await eval(ids.map { inline($0, expecting: "1+1") }, "--jobs", "4", "--json").output
        #expect(try output.split(separator: "\n").map { try JSON(parsing: String($0))["id"]?.string } == ids)
    }

    @Test func resultsFromBeforeAnAgentChangedAreRefused() async throws {
        let cases = [inline("a", expecting: "1+1")]
        try folder.write("Be brief.", to: "agent.md")
        #expect(try await eval(cases, "--agent", "agent.md", "--output", "results").status == 0)
        try folder.write("Be thorough.", to: "agent.md")
        #expect(try await eval(cases, "--agent", "agent.md", "--output", "results").errors.contains("before an agent"))
    }
}
