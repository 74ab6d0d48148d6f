import TenonJSON
import TenonSchema
import TenonSession

/// One of a server's tools, as a session sees it.
struct ServerTool: Tool {
    let name: String
    let description: String
    let parameters: GenerationSchema
    let changesState: Bool
    private let supervisor: Supervisor

    init(_ definition: JSONReader, supervisor: Supervisor) throws(TenonError) {
        name = try definition.required("name").string()
        description = try (definition["description"] ?? definition["title"])?.string() ?? ""
        parameters = GenerationSchema(
            document: try Schema((definition["inputSchema"]?.json ?? [:]).asObjectSchema).json)
        changesState = definition.json["annotations"]?["readOnlyHint"] != true
        self.supervisor = supervisor
    }

    func call(arguments: GeneratedContent) async throws -> String {
        if let faults = try parameters.faults(in: arguments.json) {
            throw ToolFailure("The arguments are not valid. \(faults)")
        }
        let result: JSON
        do {
            result = try await supervisor.connection().callTool(
                name, arguments: arguments.json, timeout: supervisor.timeout)
        } catch {
            try Task.checkCancellation()
            throw ToolFailure(supervisor.log.sentence(about: error))
        }
        let blocks: [String] = (result["content"]?.array ?? []).map(Self.text)
        let output: String = supervisor.log.scrub(
            blocks.isEmpty ? result["structuredContent"]?.description ?? "" : blocks.joined(separator: "\n"))
        guard result["isError"] != true else { throw ToolFailure(output.isEmpty ? "The tool failed." : output) }
        return output
    }

    /// A block's text or, for one that has none, a note of what it is.
    private static func text(of block: JSON) -> String {
        let item: JSON = block["resource"] ?? block
        let facts: [String] = [block["type"], item["mimeType"], item["uri"]].compactMap { $0?.string }
        return item["text"]?.string ?? "[not shown: \(facts.joined(separator: " "))]"
    }
}
