import FoundationEssentials
package import TenonJSON
import TenonSDK

/// The stored form of a transcript, which is also that of Apple's framework.
extension Transcript: Encodable {
    static let formatName: String = "FoundationModels.Transcript"
    static let formatVersion: Int = 1

    /// Writes the transcript in its versioned form.
    public func encode(to encoder: any Encoder) throws { try json.encode(to: encoder) }

    package var json: JSON {
        [
            "type": .string(Self.formatName), "version": JSON(Self.formatVersion),
            "transcript": ["entries": .array(map(\.json))],
        ]
    }
}

extension Transcript.Entry {
    package var json: JSON {
        let (role, details): (JSON, JSON) =
            switch self {
            case .instructions(let entry):
                (
                    "instructions",
                    ["tools": entry.toolDefinitions.isEmpty ? nil : .array(entry.toolDefinitions.map(\.json))]
                )
            case .prompt(let entry):
                (
                    "user",
                    [
                        "options": entry.options.json, "contextOptions": entry.contextOptions.json,
                        "responseFormat": entry.responseFormat?.json, "metadata": entry.metadata.json,
                    ]
                )
            case .toolCalls(let calls):
                ("response", ["toolCalls": .array(calls.map(\.json))])
            case .toolOutput(let entry):
                (
                    "tool",
                    [
                        "toolCallID": .string(id), "toolName": .string(entry.toolName),
                        "isFailure": entry.isFailure ? true : nil,
                    ]
                )
            case .response(let entry):
                ("response", ["assets": .array(entry.assetIDs.map(JSON.string)), "metadata": entry.metadata.json])
            case .reasoning(let entry):
                (
                    "reasoning",
                    [
                        "signature": entry.signature.map { .string($0.base64EncodedString()) },
                        "metadata": entry.metadata.json,
                    ]
                )
            }
        var members: JSON.Object = ["role": role, "id": .string(id)]
        if details["toolCalls"] == nil { members["contents"] = .array(segments.map(\.json)) }
        for (key, value) in details.object ?? [:] { members[key] = value }
        return .object(members)
    }
}

extension Transcript.ToolDefinition {
    /// The definition as chat templates and OpenAI-compatible servers take it.
    package var function: JSON {
        ["name": .string(name), "description": .string(description), "parameters": parameters.json]
    }

    fileprivate var json: JSON {
        [
            "type": "function", "function": function, "hidesSchema": includesSchemaInInstructions ? nil : true,

        ]
    }
}

extension Transcript.ToolCall {
    fileprivate var json: JSON {
        [
            "id": .string(id), "name": .string(toolName), "arguments": .string(arguments.jsonString),
            "metadata": metadata.json,
        ]
    }
}

extension Transcript.ResponseFormat {
    fileprivate var json: JSON {
        ["type": "jsonSchema", "jsonSchema": ["name": .string(name), "schema": schema.json]]
    }
}

extension Transcript.Segment {
    fileprivate var json: JSON {
        switch self {
        case .text(let segment):
            ["type": "text", "id": .string(id), "text": .string(segment.content)]
        case .structure(let segment):
            [
                "type": "structure", "id": .string(id),
                "structure": ["source": .string(segment.schemaName), "content": segment.content.json],
            ]
        case .attachment(let segment):
            switch segment.content {
            case .image(let image):
                [
                    "type": "image", "id": .string(id), "url": .string(image.url.absoluteString),
                    "label": segment.label.map(JSON.string),
                ]
            }
        }
    }
}

extension GenerationOptions {
    fileprivate var json: JSON {
        [
            "temperature": temperature.map { JSON($0) },
            "maximumResponseTokens": maximumResponseTokens.map { JSON($0) },
            "sampling": samplingMode?.json, "toolCallingMode": toolCallingMode.map { .string($0.kind.rawValue) },
            "requiredTool": toolCallingMode?.toolName.map(JSON.string),
        ]
    }
}

extension GenerationOptions.SamplingMode {
    fileprivate var json: JSON {
        switch kind {
        case .greedy: [:]
        case .randomTopK(let count, let seed): ["top": JSON(count), "seed": seed.map { JSON($0) }]
        case .randomProbabilityThreshold(let threshold, let seed):
            ["threshold": JSON(threshold), "seed": seed.map { JSON($0) }]
        }
    }
}

extension ContextOptions {
    fileprivate var json: JSON? {
        guard self != ContextOptions() else { return nil }
        return [
            "includeSchemaInPrompt": includeSchemaInPrompt.map(JSON.bool),
            "reasoningLevel": reasoningLevel.map { .string($0.name) },
        ]
    }
}

extension [String: GeneratedContent] {
    var json: JSON? { isEmpty ? nil : .object(JSON.Object(sorted { $0.key < $1.key }.map { ($0, $1.json) })) }
}
