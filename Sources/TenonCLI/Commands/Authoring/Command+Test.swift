import FoundationEssentials
import TenonHarness
import TenonJSON
import TenonLocal
import TenonPlugins
import TenonProjects
import TenonSupport

extension Command {
    static let test = Command(
        name: "test", summary: "Test a plugin or an MCP server.",
        operands: [Operand(Operand.plugin.name, Operand.plugin.help, count: .optional)], flags: TestFlags.all,
        notes: """
            The checks:
            \(PluginHarness.Check.allCases.map(\.name).joined(separator: ", ")).

            Examples:
              tenon test ./greeter --junit report.xml
              tenon test ./greeter --model smollm3-3b
              tenon test --mcp "python3 server.py"
            """
    ) { arguments in
        guard arguments.operands.isEmpty == arguments.has(TestFlags.mcp) else {
            throw TenonError(
                .usage, arguments.operands.isEmpty ? "PLUGIN is missing." : "Give PLUGIN or --mcp, not both.")
        }
        if let file = arguments.url(TestFlags.junit) { try File.checkOutput(file) }
        guard arguments.has(TestFlags.watch) else { return try await runChecks(arguments) }
        let paths = [arguments.operands.first ?? "."] + arguments.strings(TestFlags.cases)
        let sources = SourceWatcher(paths.map { URL(filePath: $0) })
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
        let harness = try TestFlags.harness(arguments)
        // A model that is missing fails once, and before the checks have taken their time.
        try await (harness.model as? LocalLanguageModel)?.load()
        let report = try await harness.run { finding in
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
    static let mcp = Flag("mcp", "Test the MCP server that this command starts, in the sandbox.", value: "COMMAND")
    private static let model = Flag(Flag.model.name, "Also put the cases' prompts to this model.", value: "MODEL")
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
        [mcp, check, skip, watch, tool, cases, .seed, samples, replay, strict, .json, junit, timeout, grant]
        + PluginFlags.all.filter { $0.name != timeout.name } + [model] + ModelFlags.all.filter { $0.name != model.name }

    static func harness(_ arguments: Arguments) throws -> PluginHarness {
        var harness = arguments.string(mcp).map { PluginHarness(server: $0) } ?? PluginHarness(arguments.operands[0])
        let modelFlags = ModelFlags.all.filter(arguments.has)
        if arguments.has(model) {
            harness.model = try ModelFlags(arguments).model()
            harness.modelFlags = modelFlags.flatMap { [$0.spelling] + arguments.strings($0) }
        } else if let flag = modelFlags.first {
            throw TenonError(.usage, "\(flag.spelling) needs --model too.")
        }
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
