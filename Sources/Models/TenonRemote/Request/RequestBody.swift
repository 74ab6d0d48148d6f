import TenonJSON
import TenonSession

/// A session's request as the JSON that a server takes.
struct RequestBody: Sendable {
    let names: ToolNames
    /// The request with its tools on offer, if any are.
    private(set) var withTools: JSON.Object?
    /// The request for an answer. It lists no tools, which holds even on a server that ignores `tool_choice`.
    private(set) var withoutTools: JSON.Object

    init(_ request: LanguageModelExecutorGenerationRequest, model: ChatCompletionsLanguageModel) throws {
        let offered = request.enabledToolDefinitions
        let names = ToolNames(Set((offered + (request.transcript.instructions?.toolDefinitions ?? [])).map(\.name)))
        self.names = names
        var body: JSON.Object = [
            "model": .string(model.name),
            "messages": .array(try MessageList(request.transcript, names: names, model: model.name).messages),
            "stream": true, "stream_options": ["include_usage": true],
        ]
        Self.add(request.generationOptions, to: &body)
        body["reasoning_effort"] = request.contextOptions.reasoningLevel.map(Self.effort)
        for (key, value) in model.additionalParameters.sorted(by: { $0.key < $1.key }) {
            body[key] = value.json == .null ? nil : value.json
        }

        withoutTools = body
        if let schema = request.schema { withoutTools["response_format"] = Self.format(schema) }
        guard !offered.isEmpty else { return }
        body["tools"] = .array(offered.map { Self.function($0, named: names.wireName(of: $0.name)) })
        body["tool_choice"] = request.mode == .required ? "required" : "auto"
        withTools = body
    }

    private static func add(_ options: GenerationOptions, to body: inout JSON.Object) {
        body["max_tokens"] = options.maximumResponseTokens.map(JSON.init)
        body["temperature"] = options.temperature.map(JSON.init)
        switch options.samplingMode?.kind {
        case .greedy: body["temperature"] = 0
        case .randomTopK(let count, let seed): (body["top_k"], body["seed"]) = (JSON(count), seed.map(JSON.init))
        case .randomProbabilityThreshold(let sum, let seed):
            (body["top_p"], body["seed"]) = (JSON(sum), seed.map(JSON.init))
        // Left to itself a server samples, where a local model is greedy.
        case nil: body["temperature"] = body["temperature"] ?? 0
        }
    }

    private static func effort(_ level: ContextOptions.ReasoningLevel) -> JSON {
        switch level {
        case .light: "low"
        case .moderate: "medium"
        case .deep: "high"
        case .custom(let name): .string(name)
        }
    }

    private static func function(_ tool: Transcript.ToolDefinition, named name: String) -> JSON {
        .function(name: name, description: tool.description, parameters: tool.parameters.json.asObjectSchema)
    }

    private static func format(_ schema: GenerationSchema) -> JSON {
        let document = schema.json
        return [
            "type": "json_schema",
            "json_schema": [
                "name": .string(ToolNames([]).wireName(of: schema.name)), "schema": document,
                "strict": .bool(isClosed(document)),
            ],
        ]
    }

    /// Whether every object requires all of its properties and allows no others, without which `strict` is refused.
    private static func isClosed(_ schema: JSON) -> Bool {
        if let properties = schema["properties"]?.object,
            schema["additionalProperties"] != false || schema["required"]?.array?.count ?? 0 != properties.count
        {
            return false
        }
        return (schema.object?.values ?? schema.array ?? []).allSatisfy(isClosed)
    }
}
