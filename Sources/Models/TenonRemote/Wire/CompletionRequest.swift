package import TenonJSON
package import TenonSession

/// A client's request for a chat completion. A member that Tenon cannot honour is refused by its name.
package struct CompletionRequest: Sendable {
    private static let mostTools: Int = 1024
    private static let mostStops: Int = 16
    private static let honoured: Set<String> = [
        "model", "messages", "tools", "tool_choice", "parallel_tool_calls", "response_format", "stop", "seed",
        "max_tokens",
        "max_completion_tokens", "temperature", "top_p", "top_k", "reasoning_effort", "stream", "stream_options",
    ]
    /// These say who asks, or hint at a cache, and have no bearing on the reply.
    private static let labels: Set<String> = [
        "user", "safety_identifier", "metadata", "prompt_cache_key", "prompt_cache_retention", "service_tier",
    ]
    /// Features that Tenon lacks, each with the value that turns it off.
    private static let neutralValues: JSON.Object = [
        "n": 1, "logprobs": false, "top_logprobs": 0, "frequency_penalty": 0, "presence_penalty": 0, "logit_bias": [:],
        "store": false, "modalities": ["text"], "verbosity": "medium",
    ]

    package private(set) var model: String = ""
    /// The conversation, with the system messages as its instructions.
    package private(set) var transcript = Transcript()
    package private(set) var tools: [InlineTool] = []
    package private(set) var options = GenerationOptions()
    package private(set) var seed: UInt64?
    package private(set) var schema: GenerationSchema?
    package private(set) var reasoningLevel: ContextOptions.ReasoningLevel?
    package private(set) var allowsParallelCalls: Bool = true
    package private(set) var stops: [String] = []
    package private(set) var streams: Bool = false
    private(set) var streamsUsage: Bool = false

    /// Throws a ``ChatCompletionsLanguageModel/APIError`` that names the member at fault.
    package init(_ body: JSON) throws {
        let root = JSONReader(body, source: "The request")
        func read(_ name: String, isRequired: Bool = false, _ take: (JSONReader) throws -> Void) throws {
            do {
                try (isRequired ? root.required(name) : root[name]).map(take)
            } catch let error as TenonError {
                throw ChatCompletionsLanguageModel.APIError(message: error.message, param: name, code: "invalid_value")
            }
        }
        try read("model", isRequired: true) { model = try $0.string() }
        try Self.refuseUnsupportedMembers(of: body.object ?? [:])
        try read("messages", isRequired: true) { transcript = try Transcript(messages: $0) }
        try read("tools") { tools = try Self.tools(in: $0) }
        try read("tool_choice") { try choose($0) }
        try read("parallel_tool_calls") { allowsParallelCalls = try $0.bool() }
        try read("response_format") { schema = try Self.schema(of: $0) }
        try read("stop") { stops = try Self.stops(in: $0) }
        try read("stream") { streams = try $0.bool() }
        try read("stream_options") { streamsUsage = try $0.flag("include_usage") }
        try read("reasoning_effort") { reasoningLevel = try Self.level(of: $0) }
        for name in ["max_tokens", "max_completion_tokens"] {
            try read(name) { options.maximumResponseTokens = Int(try $0.number(in: 1...1e9)) }
        }
        try read("seed") { seed = UInt64(truncatingIfNeeded: try $0.integer(Int128.self)) }
        try read("temperature") {
            options.temperature = try $0.number(in: 0...2)
            options.samplingMode = .random(seed: seed)
        }
        try read("top_k") { options.samplingMode = .random(top: Int(try $0.number(in: 1...1e6)), seed: seed) }
        try read("top_p") { field in
            guard case let share = try field.number(in: 0...1), share < 1 else { return }
            guard root["top_k"] == nil else { throw field.fault("cannot be given with top_k. Choose one.") }
            options.samplingMode = .random(probabilityThreshold: share, seed: seed)
        }
        if options.temperature == 0 { options.samplingMode = .greedy }
    }

    private static func refuseUnsupportedMembers(of body: JSON.Object) throws {
        for (name, value) in body where value != .null && !honoured.contains(name) && !labels.contains(name) {
            guard neutralValues[name] != value else { continue }
            let remedy =
                neutralValues[name].map { "Leave it out, or set it to \($0)." }
                ?? "Leave it out.\(name.suggestion(from: honoured.sorted()))"
            throw ChatCompletionsLanguageModel.APIError(
                message: "Tenon does not support '\(name)'. \(remedy)", param: name, code: "unsupported_parameter")
        }
    }

    private static func tools(in list: JSONReader) throws -> [InlineTool] {
        let entries = try list.elements()
        guard entries.count <= mostTools else { throw list.fault("may have at most \(mostTools) tools.") }
        let tools = try entries.map { entry in
            guard entry["type"]?.json ?? "function" == "function" else {
                throw entry.fault("must have the type 'function'.")
            }
            let tool = try InlineTool(entry)
            try check(tool.parameters, at: entry)
            return tool
        }
        try TenonError.refuseDuplicateTools(tools.map { ($0.name, nil) })
        return tools
    }

    private mutating func choose(_ choice: JSONReader) throws {
        func name(in entry: JSONReader) throws -> String {
            let name = try entry.required("function").required("name").string()
            guard tools.contains(where: { $0.name == name }) else {
                throw entry.fault("names '\(name)', which is not among the tools.")
            }
            return name
        }
        var word = choice
        if let allowed = choice["allowed_tools"] {
            let names = try allowed.list("tools").map(name)
            tools.removeAll { !names.contains($0.name) }
            word = try allowed.required("mode")
        } else if choice.json.object != nil {
            options.toolCallingMode = .requiring(try name(in: choice))
            return
        }
        switch word.json {
        case "auto": break
        case "none": options.toolCallingMode = .disallowed
        case "required" where !tools.isEmpty: options.toolCallingMode = .required
        default: throw word.fault("must be auto, none or, where there are tools, required.")
        }
    }

    private static func schema(of format: JSONReader) throws -> GenerationSchema? {
        switch try format.required("type").string() {
        case "text": return nil
        case "json_object": return GenerationSchema(document: ["type": "object"])
        case "json_schema":
            let schema = GenerationSchema(document: try format.required("json_schema").required("schema").json)
            try check(schema, at: format)
            return schema
        default: throw format.fault("must have the type text, json_object or json_schema.")
        }
    }

    private static func check(_ schema: GenerationSchema, at field: JSONReader) throws {
        do { _ = try schema.compiled() } catch {
            throw field.fault("has a schema that cannot be used. \(error.message)")
        }
    }

    private static func stops(in field: JSONReader) throws -> [String] {
        let stops = try field.json == [] ? [] : field.oneOrMore().map { try $0.string() }
        guard stops.count <= mostStops, stops.allSatisfy({ (1...256).contains($0.count) }) else {
            throw field.fault("must be at most \(mostStops) texts of 1 to 256 characters.")
        }
        return stops
    }

    private static func level(of effort: JSONReader) throws -> ContextOptions.ReasoningLevel? {
        let word = try effort.string()
        if ["none", "minimal"].contains(word) { return nil }
        guard let level = [ContextOptions.ReasoningLevel.light, .moderate, .deep].first(where: { $0.effort == word })
        else {
            throw effort.fault("must be none, minimal, low, medium or high.")
        }
        return level
    }
}

extension JSONReader {
    fileprivate func number(in range: ClosedRange<Double>) throws(TenonError) -> Double {
        guard case let value = try double(), range.contains(value) else {
            throw fault("must be from \(Int(range.lowerBound)) to \(Int(range.upperBound)).")
        }
        return value
    }
}
