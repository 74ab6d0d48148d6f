import FoundationEssentials
import TenonJSON
import TenonSDK
package import TenonSupport

extension Transcript: Decodable {
    /// Reads a transcript that this or an earlier release wrote, or that Apple's framework did.
    public init(from decoder: any Decoder) throws {
        try self.init(reading: JSONReader(JSON(from: decoder), source: "The transcript"))
    }

    package init(reading document: JSONReader) throws {
        guard document.json["type"]?.string == Self.formatName else {
            throw document.fault("is not a transcript: its 'type' should be \"\(Self.formatName)\".")
        }
        let version: Int = try document.required("version").integer()
        guard version <= Self.formatVersion else {
            throw document.fault(
                "has format version \(version), and this release reads up to \(Self.formatVersion). Update Tenon.")
        }
        self.init(entries: try document.required("transcript").required("entries").elements().map(Entry.init))
    }
}

extension Transcript.Entry {
    init(reading entry: JSONReader) throws {
        let id = try entry.required("id").string()
        let segments: [Transcript.Segment] = try entry["contents"]?.elements().map(Transcript.Segment.init) ?? []
        switch (try entry.required("role").string(), entry["toolCalls"]) {
        case ("instructions", _):
            let tools: [Transcript.ToolDefinition] =
                try entry["tools"]?.elements().map(Transcript.ToolDefinition.init(reading:)) ?? []
            self = .instructions(.init(id: id, segments: segments, toolDefinitions: tools))
        case ("user", _):
            let schema: JSON? = try entry["responseFormat"]?.required("jsonSchema").required("schema").json
            self = .prompt(
                .init(
                    id: id, metadata: try entry.metadata(), segments: segments,
                    options: try entry["options"].map(GenerationOptions.init(reading:)) ?? .init(),
                    responseFormat: schema.map { .init(schema: GenerationSchema(document: $0)) },
                    contextOptions: try entry["contextOptions"].map(ContextOptions.init(reading:)) ?? .init()))
        case ("response", let calls?):
            self = .toolCalls(.init(id: id, try calls.elements().map(Transcript.ToolCall.init)))
        case ("response", nil):
            let assets = try entry["assets"]?.elements().map { try $0.string() } ?? []
            self = .response(.init(id: id, metadata: try entry.metadata(), assetIDs: assets, segments: segments))
        case ("tool", _):
            self = .toolOutput(
                .init(
                    id: try entry["toolCallID"]?.string() ?? id, toolName: try entry.required("toolName").string(),
                    segments: segments, isFailure: try entry["isFailure"]?.bool() ?? false))
        case ("reasoning", _):
            let signature: Data? = try entry["signature"].flatMap { Data(base64Encoded: try $0.string()) }
            self = .reasoning(.init(id: id, metadata: try entry.metadata(), segments: segments, signature: signature))
        case (let role, _):
            throw entry.fault("has the unknown role '\(role)'.")
        }
    }
}

extension Transcript.ToolDefinition {
    /// Reads a name, a description and parameters, whether or not they are wrapped in `function`.
    package init(reading tool: JSONReader) throws {
        let function = tool["function"] ?? tool
        self.init(
            name: try function.required("name").string(), description: try function["description"]?.string() ?? "",
            parameters: GenerationSchema(
                document: function["parameters"]?.json ?? ["type": "object", "properties": [:]]))
        includesSchemaInInstructions = try tool["hidesSchema"]?.bool() != true

    }
}

extension Transcript.ToolCall {
    fileprivate init(reading call: JSONReader) throws {
        let text = try call.required("arguments")
        guard let arguments = try? JSON(parsing: text.string()) else {
            throw text.fault("must be a string that holds JSON.")
        }
        self.init(
            id: try call.required("id").string(), metadata: try call.metadata(),
            toolName: try call.required("name").string(),
            arguments: GeneratedContent(exactly: arguments))
    }
}

extension Transcript.Segment {
    fileprivate init(reading segment: JSONReader) throws {
        let id = try segment.required("id").string()
        switch try segment.required("type").string() {
        case "text":
            self = .text(.init(id: id, content: try segment.required("text").string()))
        case "structure":
            let structure = try segment.required("structure")
            let content = GeneratedContent(exactly: structure.json["content"] ?? .null)
            self = .structure(.init(id: id, schemaName: try structure.required("source").string(), content: content))
        case "image":
            guard let url = URL(string: try segment.required("url").string()) else {
                throw segment.fault("has an invalid URL.")
            }
            self = .attachment(.init(id: id, content: .image(.init(url: url)), label: try segment["label"]?.string()))
        case let type:
            throw segment.fault("has the unknown type '\(type)'.")
        }
    }
}

extension GenerationOptions {
    fileprivate init(reading options: JSONReader) throws {
        let mode: ToolCallingMode? = try options["toolCallingMode"].map { name in
            guard let kind = ToolCallingMode.Kind(rawValue: try name.string()) else {
                throw name.fault("is not a mode.")
            }
            return ToolCallingMode(kind: kind, toolName: try options["requiredTool"]?.string())
        }
        let sampling: SamplingMode? = try options["sampling"].map { sampling in
            let seed: UInt64? = try sampling["seed"]?.integer()
            return try sampling["top"].map { .random(top: try $0.integer(), seed: seed) }
                ?? sampling["threshold"].map { .random(probabilityThreshold: try $0.double(), seed: seed) } ?? .greedy
        }
        self.init(
            samplingMode: sampling, temperature: try options["temperature"]?.double(),
            maximumResponseTokens: try options["maximumResponseTokens"]?.integer(), toolCallingMode: mode)
    }
}

extension ContextOptions {
    fileprivate init(reading options: JSONReader) throws {
        self.init(
            includeSchemaInPrompt: try options["includeSchemaInPrompt"]?.bool(),
            reasoningLevel: try options["reasoningLevel"].map { ReasoningLevel(name: try $0.string()) })
    }
}

extension JSONReader {
    fileprivate func metadata() throws -> [String: GeneratedContent] {
        Dictionary(try self["metadata"]?.object().map { ($0, GeneratedContent(exactly: $1)) } ?? []) { $1 }
    }
}
