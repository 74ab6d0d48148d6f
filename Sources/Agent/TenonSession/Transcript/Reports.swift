package import TenonJSON
import TenonSDK

// The JSON forms that the command's `--json` and evaluation results share.

extension Transcript.ToolCall {
    /// The call with its `output`, or its `error`, if it has run.
    package func json(output: Transcript.ToolOutput?) -> JSON {
        [
            "name": .string(toolName), "arguments": arguments.json,
            output?.isFailure == true ? "error" : "output": output.map { .string($0.description) },
        ]
    }
}

extension Sequence<Transcript.Entry> {
    /// The model's own calls with their results, or else the lookups.
    package func callsJSON(lookups: Bool = false) -> JSON {
        .array(completedCalls.filter { $0.call.isLookup == lookups }.map { $0.json(output: $1) })
    }
}

extension LanguageModelSession.Usage {
    package var json: JSON {
        [
            "prompt_tokens": JSON(input.totalTokenCount), "cached_tokens": JSON(input.cachedTokenCount),
            "generated_tokens": JSON(output.totalTokenCount),
            "forward_passes": metadata[MetadataKey.forwardPasses]?.json ?? 0,
        ]
    }
}
