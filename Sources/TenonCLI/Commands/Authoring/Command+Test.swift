import FoundationEssentials
import TenonAuthoring
import TenonHarness
import TenonJSON
import TenonPlugins
import TenonSupport

extension Command {
    static let test = Command(
        name: "test", summary: "Test a plugin without a model.", operands: [.plugin], flags: TestFlags.all,
        notes: """
            The checks:
            \(PluginHarness.Check.allCases.map(\.name).joined(separator: ", ")).

            Example: tenon test ./greeter --junit report.xml
            """
    ) { arguments in
        if let file = arguments.url(TestFlags.junit) { try File.checkOutput(file) }
        guard arguments.has(TestFlags.watch) else { return try await runChecks(arguments) }
        let sources = SourceWatcher(
            [URL(filePath: arguments.operands[0])] + arguments.strings(TestFlags.cases).map { URL(filePath: $0) })
        while true {
            let tested = sources.state
            do { _ = try await runChecks(arguments) } catch let error as TenonError where error.code != .usage {
                Console.note(error.message, style: .failure)
            }
            Console.note("Waiting for a change. Ctrl-C ends.", style: .dim)
            try await sources.waitForChange(from: tested)
        }
    }

    private static func runChecks(_ arguments: Arguments) async throws -> ExitStatus {
        let report = try await TestFlags.harness(arguments).run { finding in
            if !arguments.has(.json) { Console.print(finding.description) }
        }
        if let file = arguments.url(TestFlags.junit) { try File.replace(file, with: report.junit) }
        let doubts = arguments.has(TestFlags.strict) ? report.count(of: .warning) + report.count(of: .untested) : 0
        let passed = report.passed && doubts == 0
        if arguments.has(.json), var members = report.json.object {
            members["passed"] = .bool(passed)
            if !passed { members["error"] = ["code": "checks_failed", "message": .string(report.summary)] }
            Console.print(json: .object(members))
        } else {
            Console.print("\n\(report.summary)")
        }
        return passed ? .done : .failed
    }
}

private enum TestFlags {
    static let junit = Flag("junit", "Also write the results as JUnit XML.", value: "FILE")
    static let strict = Flag("strict", "Fail on a warning or an untested tool too.")
    private static let check = Flag("check", "Run only this check.", value: "NAME", isRepeatable: true)
    private static let skip = Flag("skip", "Leave out this check.", value: "NAME", isRepeatable: true)
    static let watch = Flag("watch", "Test again whenever the plugin's source changes.")
    private static let tool = Flag("tool", "Test only this tool.", value: "NAME", isRepeatable: true)
    static let cases = Flag("cases", "Run the calls in this file too.", value: "FILE", isRepeatable: true)
    private static let samples = Flag(
        "samples", "How many arguments to generate for a tool (default: 200).", value: "N")
    private static let replay = Flag("arguments", "Make only this call of --tool, to replay a failure.", value: "JSON")
    private static let grant = Flag("grant-generated", "Give generated arguments the permissions and secrets too.")
    private static let timeout = Flag("timeout", "Take a longer call for a hang (default: 5).", value: "SECONDS")

    static let all: [Flag] =
        [check, skip, watch, tool, cases, .seed, samples, replay, strict, .json, junit, timeout, grant]
        + PluginFlags.all.filter { $0.name != timeout.name }

    static func harness(_ arguments: Arguments) throws -> PluginHarness {
        var harness = PluginHarness(arguments.operands[0])
        let usualTimeout = harness.options.timeout
        harness.options = try PluginFlags(arguments).options
        harness.options.timeout = try arguments.seconds(timeout) ?? usualTimeout
        if arguments.has(check) { harness.checks = try arguments.strings(check).map(check(named:)) }
        let skipped = try arguments.strings(skip).map(check(named:))
        harness.checks.removeAll(where: skipped.contains)
        harness.tools = arguments.strings(tool)
        harness.caseFiles = arguments.strings(cases).map { URL(filePath: $0).absoluteURL }
        harness.seed = try arguments.number(.seed, in: 0...UInt64.max) ?? harness.seed
        harness.sampleCount = try arguments.number(samples, in: 1...100_000) ?? harness.sampleCount
        harness.grantsGeneratedCalls = arguments.has(grant)
        if let text = arguments.string(replay) {
            guard harness.tools.count == 1, let json = try? JSON(parsing: text) else {
                throw TenonError(.usage, "--arguments takes a JSON object, and needs one --tool.")
            }
            harness.checks = [.arguments]
            harness.replayedArguments = json
        }
        return harness
    }

    private static func check(named name: String) throws -> PluginHarness.Check {
        if let check = PluginHarness.Check.allCases.first(where: { $0.name == name }) { return check }
        let names = PluginHarness.Check.allCases.map(\.name)
        throw TenonError(
            .usage,
            "A check is one of \(names.joined(separator: ", ")), not '\(name)'.\(name.suggestion(from: names))")
    }
}
