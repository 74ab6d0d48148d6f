import FoundationEssentials
import TenonEvaluations
import TenonJSON
import TenonPlugins
import TenonProjects
import TenonSupport

/// A file with a case on each line: a call and its expected result, or a prompt for a model.
struct CaseFile: Sendable {
    struct Prompt: Sendable {
        let line: Int
        let content: Case
        let files: [(path: String, text: String)]
        let replies: [CannedReply]
    }

    let name: String
    private(set) var cases: [(line: Int, example: Example, replies: [CannedReply])] = []
    /// What stands in for the model when a call asks it something.
    private(set) var answers: [(call: Call, texts: [String])] = []
    private(set) var prompts: [Prompt] = []
    /// How many lines of a recorded conversation are for other plugins.
    private(set) var foreignCount: Int = 0

    /// The harness's case files, after the one in the plugin's project.
    static func all(for harness: PluginHarness, of file: PluginFile, manifest: Manifest) throws -> [CaseFile] {
        var seen: Set<String> = []
        return try ([file.project?.caseFile].compactMap(\.self).filter(\.exists) + harness.caseFiles)
            .filter { seen.insert($0.resolvingSymlinksInPath().path).inserted }
            .map { try CaseFile($0, manifest: manifest) }
    }

    private init(_ url: URL, manifest: Manifest) throws {
        let tools = manifest.tools.map(\.name)
        func tool(named field: JSONReader) throws -> String {
            let name = try field.string()
            guard !tools.contains(name) else { return name }
            throw field.fault("must be one of \(tools.joined(separator: ", ")).\(name.suggestion(from: tools))")
        }
        name = url.lastPathComponent
        let lines = try TextFile(url).jsonLines()
        guard !lines.isEmpty else {
            throw TenonError(.invalidInput, "\(url.path) has no cases. Write one JSON object on each line.")
        }
        for (line, json) in lines {
            let reader = JSONReader(json, source: "\(url.path), line \(line)")
            guard try reader["plugin"]?.oneOrMore().allSatisfy({ try $0.string() == manifest.name }) != false else {
                foreignCount += 1
                continue
            }
            let replies = try reader["http"]?.oneOrMore().map(CannedReply.init) ?? []
            guard reader["prompt"] == nil else {
                let content = try Case(reader, number: line)
                if content.inlineTools == nil {
                    for call in try reader.list("expected") { _ = try tool(named: call.required("name")) }
                }
                prompts.append(
                    Prompt(line: line, content: content, files: try Example.files(in: reader), replies: replies))
                continue
            }
            try reader.allow(
                keys: "tool", "arguments", "output", "contains", "error", "files", "http", "ask", "description",
                "plugin",
                "prompt")
            let example = try Example(reader, tool: tool(named: reader.required("tool")))
            cases.append((line, example, replies))
            if let texts = try reader["ask"]?.oneOrMore().map({ try $0.string() }), !texts.isEmpty {
                answers.append((Call(tool: example.tool, arguments: example.arguments), texts))
            }
        }
    }

    /// The valid calls above a line, which leave the state that it is written for.
    func calls(above line: Int, of manifest: Manifest) -> [Call] {
        cases.filter { $0.line < line }.map(\.example)
            .filter { (try? manifest.tool(named: $0.tool).accepts($0.arguments)) == true }
            .map { Call(tool: $0.tool, arguments: $0.arguments) }
    }

    /// The calls above a tool's first successful one, if it has one here.
    func calls(leadingTo tool: String, of manifest: Manifest) -> [Call]? {
        cases.first { $0.example.tool == tool && $0.example.error == nil }.map { calls(above: $0.line, of: manifest) }
    }
}
