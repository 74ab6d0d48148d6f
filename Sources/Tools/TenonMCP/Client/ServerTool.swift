import TenonJSON
import TenonSchema
import TenonSession

/// One of a server's tools, as a session sees it.
struct ServerTool: AdvisedTool {
    let name: String
    let description: String
    let parameters: GenerationSchema
    let changesState: Bool
    let advice: String
    private let schema: Schema
    private let launcher: ServerLauncher

    init(_ definition: JSONReader, advice: String, launcher: ServerLauncher) throws(TenonError) {
        self.advice = advice
        name = try definition.required("name").string()
        description = try (definition["description"] ?? definition["title"])?.string() ?? ""
        schema = try Schema((definition["inputSchema"]?.json ?? [:]).asObjectSchema)
        parameters = GenerationSchema(document: schema.json)
        changesState = definition.json["annotations"]?["readOnlyHint"] != true
        self.launcher = launcher
    }

    func call(arguments: GeneratedContent) async throws -> String {
        if let refusal = schema.refusal(ofArguments: arguments.json) { throw ToolFailure(refusal) }
        let result: JSON
        do {
            result = try await launcher.connection().callTool(
                name, arguments: arguments.json, timeout: launcher.timeout)
        } catch {
            try Task.checkCancellation()
            throw ToolFailure(launcher.log.sentence(about: error))
        }
        let blocks: [String] = (result["content"]?.array ?? []).map(Self.text)
        let output = launcher.log.scrub(
            blocks.isEmpty ? result["structuredContent"]?.description ?? "" : blocks.joined(separator: "\n"))
        guard result["isError"] != true else { throw ToolFailure(output.isEmpty ? "The tool failed." : output) }
        return output
    }

    /// A block's text or, for one that has none, a note of what it is.
    private static func text(of block: JSON) -> String {
        let item = block["resource"] ?? block
        let facts: [String] = [block["type"], item["mimeType"], item["uri"]].compactMap { $0?.string }
        return item["text"]?.string ?? "[not shown: \(facts.joined(separator: " "))]"
    }
}
