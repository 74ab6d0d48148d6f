import Foundation
import TenonJSON
import TenonSupport
import TestSupport
import Testing

/// `run --save-cases`, `trace --cases`, and what `test` and `eval` make of their lines.
struct RecordedCaseTests {
    private func project(in stage: Stage) async throws {
        try await tenon("new", "greeter", "--language", "c", in: stage.folder.url)
        let source = try stage.text(of: "greeter/plugin.c")
        try stage.folder.write(source.replacing("Hello, %s!", with: #"Hello,\n%s!\nWelcome."#), to: "greeter/plugin.c")
        try FileManager.default.removeItem(at: stage.folder["greeter/cases.jsonl"])
    }

    @Test func aRunReplaysWithoutAModelAndShowsWhatChanged() async throws {
        let stage = try Stage(
            calls("greet", #"{"name": "Bo"}"#), calls("greet", "{}"), calculates("1+1"), says("Done."))
        try await project(in: stage)
        let run = try await stage.tenon(
            "run", "Greet Bo.", "--plugin", "./greeter", "--plugin", "calculator", "--save-cases",
            "greeter/cases.jsonl",
            "--trace", "trace.json")
        #expect(run.status == 0, "\(run.errors)")
        let saved = try stage.text(of: "greeter/cases.jsonl")
        // The call that was refused is not among them.
        #expect(
            try saved.split(separator: "\n").map { try JSON(parsing: String($0))["tool"] } == [
                nil, "greet", "calculate",
            ])
        #expect(try await tenon("trace", "trace.json", "--cases", in: stage.folder.url).output == saved)

        let replay = try await tenon("test", "./greeter", "--check", "cases", in: stage.folder.url)
        #expect(replay.status == 0 && replay.output.contains("1 of 1 case"), "\(replay.output)\(replay.errors)")
        #expect(replay.output.contains("2 lines for other plugins"))
        try stage.folder.write(
            stage.text(of: "greeter/plugin.c").replacing("Welcome", with: "Sit down"), to: "greeter/plugin.c")
        let broken = try await tenon("test", "./greeter", "--check", "cases", in: stage.folder.url)
        #expect(broken.status == 1 && broken.output.contains(/Bo!\n *- Welcome\.\n *\+ Sit down\./), "\(broken.output)")
    }

    @Test func oneFileServesTestAndEval() async throws {
        let stage = try Stage { request, response in
            let isAsked = request.json["messages"]?.array?.last?["role"] == "user"
            response.stream(
                isAsked && request.json["tools"] != nil ? calls("greet", #"{"name": "Bo"}"#) : says("Done."))
        }
        try await project(in: stage)
        try await stage.tenon("run", "Greet Bo.", "--plugin", "./greeter", "--save-cases", "greeter/cases.jsonl")
        let test = try await stage.tenon("test", "./greeter", "--check", "prompts")
        #expect(test.status == 0 && test.output.contains("went as expected"), "\(test.output)\(test.errors)")
        let evaluation = try await stage.tenon(
            "eval", "greeter/cases.jsonl", "--plugin", "./greeter", "--threshold", "1")
        #expect(evaluation.status == 0 && evaluation.output.contains("1/1"), "\(evaluation.output)\(evaluation.errors)")
    }

    @Test func secretsAreLeftOutAndTheCasesStillHold() async throws {
        let (variable, pasted) = ("correct-horse-battery", "ghp_" + String(repeating: "a1", count: 12))
        let stage = try Stage(calls("greet", .string(#"{"name": "\#(variable) \#(pasted)"}"#)), says("Done."))
        try await project(in: stage)
        let command = stage.command(["run", "Greet \(pasted).", "--plugin", "./greeter", "--save-cases", "c.jsonl"])
        let environment = stage.environment.merging(["MAIL_PASSWORD": variable]) { $1 }
        _ = try await ChildProcess(command, in: stage.folder.url, environment: environment).outcome()
        let saved = try stage.text(of: "c.jsonl")
        #expect(saved.contains("[secret] [secret]") && !saved.contains(variable) && !saved.contains(pasted))
        #expect(
            try await tenon("test", "./greeter", "--check", "cases", "--cases", "c.jsonl", in: stage.folder.url).status
                == 0)
    }
}
