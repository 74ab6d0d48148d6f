import FoundationEssentials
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
    private(set) var traits: ToolTraits = ToolTraits()
    private let schema: Schema
    private let launcher: ServerLauncher

    init(_ definition: JSONReader, advice: String, launcher: ServerLauncher) throws(TenonError) {
        self.advice = advice
        name = try definition.required("name").string()
        description = try (definition["description"] ?? definition["title"])?.string() ?? ""
        schema = try Schema((definition["inputSchema"]?.json ?? [:]).asObjectSchema)
        parameters = GenerationSchema(document: schema.json)
        let hint = definition.json["annotations"]?["readOnlyHint"]?.bool
        changesState = hint != true
        traits.isUnmarked = hint == nil
        traits.origin = (launcher.log.name, name)
        self.launcher = launcher
    }

    var onlyReads: Bool { !changesState }

    func call(arguments: GeneratedContent) async throws -> Prompt {
        if let refusal = schema.refusal(ofArguments: arguments.json) { throw ToolFailure(refusal) }
        let result: JSON
        do {
            do {
                result = try await send(arguments.json)
            } catch ServerFailure.forgotSession {
                result = try await send(arguments.json)
            }
            await launcher.catalog.settle()
        } catch {
            try Task.checkCancellation()
            let mayHaveRun = changesState && (error as? ServerFailure)?.leavesOutcomeOpen == true
            throw ToolFailure(
                launcher.log.sentence(about: error)
                    + (mayHaveRun ? " \(ToolFailure.unknownOutcome)" : ""))
        }
        let content = result["content"]?.array ?? []
        let output = launcher.log.scrub(Self.output(of: result))
        guard result["isError"] != true else { throw ToolFailure(output.isEmpty ? "The tool failed." : output) }
        return Prompt(parts: (output.isEmpty ? [] : [.text(output)]) + content.compactMap(Self.image))
    }

    /// The text of a call's result, as the model reads it.
    static func output(of result: JSON) -> String {
        var blocks = (result["content"]?.array ?? []).filter { image(in: $0) == nil }.map(text).filter { !$0.isEmpty }
        if let data = result["structuredContent"], data != .null, !repeats(data, in: blocks) {
            blocks.append(data.description)
        }
        return blocks.joined(separator: "\n")
    }

    private func send(_ arguments: JSON) async throws -> JSON {
        try await launcher.connection().callTool(
            name, arguments: arguments, headers: schema.json.headers(for: arguments), timeout: launcher.timeout)
    }

    /// Whether blocks say all that structured data does. Servers wrap a lone value, or a list, as `{"result": …}`.
    private static func repeats(_ data: JSON, in blocks: [String]) -> Bool {
        let inner = data.object?.count == 1 ? data.object?.values.first ?? data : data
        func says(_ value: JSON) -> Bool { blocks.contains { $0 == value.string || (try? JSON(parsing: $0)) == value } }
        return says(data) || says(inner) || (inner.array.map { !$0.isEmpty && $0.allSatisfy(says) } ?? false)
    }

    /// An image block or resource, if it is of a format that models read.
    private static func image(in block: JSON) -> MessagePart? {
        let item = block["resource"] ?? block
        guard let type = item["mimeType"]?.string, type.wholeMatch(of: /image\/(png|jpeg|gif|webp)/) != nil,
            let data = (item["data"] ?? item["blob"])?.string, Data(base64Encoded: data)?.isEmpty == false
        else { return nil }
        return URL(string: "data:\(type);base64,\(data)").map { .image($0, label: nil) }
    }

    /// A block's text or, for one that has none, a note of what it is.
    private static func text(of block: JSON) -> String {
        let item = block["resource"] ?? block
        let facts: [String] = [block["type"], item["mimeType"], item["uri"]].compactMap { $0?.string }
        return item["text"]?.string ?? "[not shown: \(facts.joined(separator: " "))]"
    }
}
