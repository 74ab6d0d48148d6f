import TenonJSON
import TenonSession

extension CompletionRequest {
    private static let levels: [String: ContextOptions.ReasoningLevel] = [
        "low": .light, "medium": .moderate, "high": .deep, "xhigh": .deep, "max": .deep,
    ]

    /// A value that turns a setting off is no reason to sample. It is passed on where a server's default may be on.
    mutating func readSampling(_ members: RequestMembers) throws {
        func number(_ name: String, in range: ClosedRange<Double>, off: Double? = nil) throws -> Double? {
            var value: Double?
            try members.read(name) { value = try $0.number(in: range) }
            return value == off ? nil : value
        }
        try members.read("seed") { field in
            // llama.cpp's clients send -1 for a random one.
            seed = try field.json == -1 ? nil : UInt64(truncatingIfNeeded: field.integer(Int128.self))
        }
        options.temperature = try number("temperature", in: 0...2)
        options.tuning.minP = try number("min_p", in: 0...1)
        options.tuning.presencePenalty = try number("presence_penalty", in: -2...2, off: 0)
        options.tuning.frequencyPenalty = try number("frequency_penalty", in: -2...2, off: 0)
        try members.read("repeat_penalty", "repetition_penalty") { field in
            guard case let factor = try field.double(), factor > 0, factor <= 10 else {
                throw field.fault("must be above 0 and at most 10. It is off at 1.")
            }
            options.tuning.repetitionPenalty = factor == 1 ? nil : factor
        }
        let topK = try number("top_k", in: -1...1e9).map { Int($0) }
        let topP = try number("top_p", in: 0...1)
        options.tuning.topP = topP
        options.tuning.isTopKOff = topK.map { $0 <= 0 } ?? false
        if options.temperature == 0 {
            options.samplingMode = .greedy
        } else if let topK, topK > 0 {
            options.samplingMode = .random(top: topK, seed: seed)
        } else if let topP, topP < 1 {
            options.samplingMode = .random(probabilityThreshold: topP, seed: seed)
        } else if options.temperature != nil || options.tuning.minP ?? 0 > 0 {
            options.samplingMode = topK == nil ? .random(seed: seed) : .random(probabilityThreshold: 1, seed: seed)
        }
    }

    /// Reads the effort as OpenAI spells it, and the switch as chat templates do. Switching it off decides.
    mutating func readReasoning(_ members: RequestMembers) throws {
        var efforts: [JSONReader?] = []
        var switches: [JSONReader?] = []
        try members.read("reasoning") { field in
            try field.refuseMembers(besides: "effort", "enabled", "summary", "generate_summary", "context")
            efforts.append(field["effort"])
            switches.append(field["enabled"])
        }
        try members.read("chat_template_kwargs") { field in
            try field.refuseMembers(besides: "enable_thinking", "thinking", "reasoning_effort")
            efforts.append(field["reasoning_effort"])
            switches += [field["enable_thinking"], field["thinking"]]
        }
        try members.read("reasoning_effort") { efforts.append($0) }
        try members.read("enable_thinking", "think") { switches.append($0) }
        for case let field? in efforts {
            try RequestMembers.blaming(field.path) { contextOptions.reasoningLevel = try Self.level(of: field) }
        }
        for case let field? in switches {
            try RequestMembers.blaming(field.path) { contextOptions.enablesThinking = try field.bool() }
        }
        guard let thinks = contextOptions.enablesThinking else { return }
        contextOptions.reasoningLevel = thinks ? contextOptions.reasoningLevel ?? .moderate : nil
    }

    private static func level(of effort: JSONReader) throws -> ContextOptions.ReasoningLevel? {
        let word = try effort.string()
        guard levels[word] != nil || ["none", "minimal"].contains(word) else {
            throw effort.fault("must be none, minimal, low, medium, high, xhigh or max.")
        }
        return levels[word]
    }
}
