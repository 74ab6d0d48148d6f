package import TenonJSON
import TenonSession

// The parts of the chat-completions format that Tenon both writes and reads, as a client and as a server.

extension Transcript.ToolCall {
    /// The call as a member of `tool_calls`.
    func wireForm(named name: String) -> JSON.Object {
        [
            "id": .string(id), "type": "function",
            "function": ["name": .string(name), "arguments": .string(arguments.jsonString)],
        ]
    }
}

extension LanguageModelSession.Usage {
    var wireForm: JSON {
        [
            "prompt_tokens": JSON(input.totalTokenCount), "completion_tokens": JSON(output.totalTokenCount),
            "total_tokens": JSON(totalTokenCount),
            "prompt_tokens_details": ["cached_tokens": JSON(input.cachedTokenCount)],
            "completion_tokens_details": ["reasoning_tokens": JSON(output.reasoningTokenCount)],
        ]
    }

    init(wireForm counts: JSON, timings: JSON?) {
        // Counts are added up later, so one that no model could reach must not be believed.
        func count(_ value: JSON?) -> Int { value?.number?.exactly(UInt32.self).map(Int.init) ?? 0 }
        let cached = counts["prompt_tokens_details"]?["cached_tokens"] ?? timings?["cache_n"]
        self.init(
            input: .init(totalTokenCount: count(counts["prompt_tokens"]), cachedTokenCount: count(cached)),
            output: .init(
                totalTokenCount: count(counts["completion_tokens"]),
                reasoningTokenCount: count(counts["completion_tokens_details"]?["reasoning_tokens"])))
    }
}

extension ContextOptions.ReasoningLevel {
    /// The level as `reasoning_effort`.
    var effort: String {
        switch self {
        case .light: "low"
        case .moderate: "medium"
        case .deep: "high"
        case .custom(let name): name
        }
    }
}

extension ChatCompletionsLanguageModel.APIError {
    package var wireForm: JSON {
        func text(_ value: String?) -> JSON { value.map(JSON.string) ?? .null }
        return ["error": ["message": .string(message), "type": text(type), "param": text(param), "code": text(code)]]
    }
}
