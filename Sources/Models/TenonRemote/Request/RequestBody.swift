import TenonJSON
import TenonSession

/// A session's request as the JSON that a server takes.
struct RequestBody: Sendable {
    let names: ToolNames
    /// What the server calls each of the session's tools, on offer or not.
    let wireNames: Set<String>
    /// The request with its tools on offer, if any are.
    private(set) var withTools: JSON.Object?
    /// The request for an answer. It lists no tools, which holds even on a server that ignores `tool_choice`.
    private(set) var withoutTools: JSON.Object

    init(_ request: LanguageModelExecutorGenerationRequest, model: ChatCompletionsLanguageModel) throws {
        let offered = request.enabledToolDefinitions
        let all = Set((offered + (request.transcript.instructions?.toolDefinitions ?? [])).map(\.name))
        let names = ToolNames(all)
        wireNames = Set(all.map(names.wireName))
        self.names = names
        var body: JSON.Object = [
            "model": .string(model.name),
            "messages": .array(try MessageList(request.transcript, names: names, model: model.name).messages),
            "stream": true, "stream_options": ["include_usage": true],
        ]
        Self.add(request.generationOptions, to: &body)
        Self.add(request.generationOptions.tuning, to: &body)
        body["reasoning_effort"] = request.contextOptions.reasoningLevel.map { .string($0.effort) }
        body["chat_template_kwargs"] = request.contextOptions.enablesThinking.map { ["enable_thinking": .bool($0)] }
        for (key, value) in model.additionalParameters.sorted(by: { $0.key < $1.key }) {
            body[key] = value.json == .null ? nil : value.json
        }

        withoutTools = body
        if let schema = request.schema { withoutTools["response_format"] = Self.format(schema) }
        model.adapt(&withoutTools)
        guard !offered.isEmpty else { return }
        body["tools"] = .array(offered.map { Self.function($0, named: names.wireName(of: $0.name)) })
        body["tool_choice"] = request.mode == .required ? "required" : "auto"
        model.adapt(&body)
        withTools = body
    }

    private static func add(_ options: GenerationOptions, to body: inout JSON.Object) {
        body["max_tokens"] = options.maximumResponseTokens.map(JSON.init)
        body["temperature"] = options.temperature.map(JSON.init)
        switch options.samplingMode?.kind {
        case .greedy: body["temperature"] = 0
        case .randomTopK(let count, let seed):
            body["top_k"] = options.samplingMode?.isCountImplied == true ? nil : JSON(count)
            body["seed"] = seed.map(JSON.init)
        case .randomProbabilityThreshold(let sum, let seed):
            (body["top_p"], body["seed"]) = (JSON(sum), seed.map(JSON.init))
        case nil: body["seed"] = options.seed.map(JSON.init)
        }
    }

    private static func add(_ tuning: SamplingTuning, to body: inout JSON.Object) {
        // vLLM and llama-server each have a name of their own for the last.
        let members: KeyValuePairs = [
            "top_p": tuning.topP, "min_p": tuning.minP, "presence_penalty": tuning.presencePenalty,
            "frequency_penalty": tuning.frequencyPenalty, "repetition_penalty": tuning.repetitionPenalty,
            "repeat_penalty": tuning.repetitionPenalty,
        ]
        for case (let name, let value?) in members { body[name] = JSON(value) }
        if tuning.isTopKOff { body["top_k"] = 0 }
    }

    private static func function(_ tool: Transcript.ToolDefinition, named name: String) -> JSON {
        .function(name: name, description: tool.description, parameters: tool.parameters.json.asObjectSchema.forServers)
    }

    private static func format(_ schema: GenerationSchema) -> JSON {
        let document = schema.json
        return [
            "type": "json_schema",
            "json_schema": [
                "name": .string(ToolNames([]).wireName(of: schema.name)), "schema": document,
                "strict": .bool(document.suitsStrictMode),
            ],
        ]
    }

}

extension JSON.Object {
    /// A count that this request's tokens are sure to pass, if a server says that it read fewer than that.
    ///
    /// No tokenizer joins words, so there are more tokens than words. A count too small for any context is not believed.
    func tokenCountIfAbove(_ reported: Int) -> Int? {
        guard reported >= 128 else { return nil }
        let texts = (self["messages"]?.array ?? []).compactMap { $0["content"]?.string }
        let words = texts.reduce(0) { $0 + $1.utf8.split { $0 <= 0x20 }.count }
        return words > reported ? words : nil
    }
}
