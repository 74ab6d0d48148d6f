import Foundation
import ModelTestSupport
import TenonJSON
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(3))) struct SetupCommandTests {
    @Test func theDoctorReportsOnTheMachine() async throws {
        let home = try ScratchFolder()
        let outcome = try await tenon("doctor", environment: ["TENON_HOME": home.url.path])
        #expect(outcome.status == 0)
        #expect(outcome.output.contains(home.url.path) && outcome.output.contains("calculator"))
    }

    @Test func bashCompletesACommand() async throws {
        let script = try await tenon("completions", "bash").output
        let typing = """

            COMP_WORDS=(tenon doc) COMP_CWORD=1
            $(complete -p tenon | sed 's/.*-F \\([^ ]*\\).*/\\1/') tenon doc tenon
            echo "${COMPREPLY[@]}"
            """
        #expect(try await ChildProcess(["bash"], input: script + typing).outcome().output == "doctor\n")
    }

    @Test func theCacheIsListedAndCleared() async throws {
        let home = try ScratchFolder()
        let environment = ["TENON_HOME": home.url.path]
        let model = try await TestModel.small().path
        try await tenon(
            "run", "Hi", "--model", model, "--plugin", "calculator", "--max-tokens", "4", environment: environment)
        let filled = try await tenon("cache", "--json", environment: environment).json
        #expect(filled["bytes"]?.int ?? 0 > 0)
        #expect(try await tenon("cache", "clear", environment: environment).status == 0)
        #expect(try await tenon("cache", "--json", environment: environment).json["bytes"] == 0)
    }
}
