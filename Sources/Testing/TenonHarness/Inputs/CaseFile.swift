import FoundationEssentials
import TenonJSON
import TenonPlugins
import TenonSupport

/// A file with a call and its expected result on each line.
struct CaseFile: Sendable {
    let name: String
    let cases: [(line: Int, example: Example, replies: [CannedReply])]

    /// The harness's case files, after the one in the plugin's project.
    static func all(for harness: PluginHarness, manifest: Manifest) throws -> [CaseFile] {
        let folder = URL(
            filePath: harness.plugin + "/", relativeTo: URL(filePath: harness.options.workingDirectory + "/"))
        let own = folder.absoluteURL.appending(path: PluginProject.caseFileName)
        // A bare name is never a folder here, even if there is one of that name.
        let isProject = harness.plugin.contains(where: "/.".contains) && own.exists
        var seen: Set<String> = []
        return try ((isProject ? [own] : []) + harness.caseFiles)
            .filter { seen.insert($0.resolvingSymlinksInPath().path).inserted }
            .map { try CaseFile($0, manifest: manifest) }
    }

    private init(_ url: URL, manifest: Manifest) throws {
        let tools = manifest.tools.map(\.name)
        name = url.lastPathComponent
        cases = try TextFile(url).jsonLines().map { line, json in
            let reader = JSONReader(json, source: "\(url.path), line \(line)")
            try reader.allow(keys: "tool", "arguments", "output", "contains", "error", "files", "http", "description")
            let field = try reader.required("tool")
            let tool = try field.string()
            guard tools.contains(tool) else {
                throw field.fault("must be one of \(tools.joined(separator: ", ")).\(tool.suggestion(from: tools))")
            }
            return (line, try Example(reader, tool: tool), try reader["http"]?.oneOrMore().map(CannedReply.init) ?? [])
        }
        guard !cases.isEmpty else {
            throw TenonError(.invalidInput, "\(url.path) has no cases. Write one JSON object on each line.")
        }
    }
}
