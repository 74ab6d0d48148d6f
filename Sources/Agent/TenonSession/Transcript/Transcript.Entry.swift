extension Transcript {
    /// One step in a conversation.
    public enum Entry: Sendable, Identifiable, Equatable, CustomStringConvertible {
        case instructions(Instructions)
        case prompt(Prompt)
        case toolCalls(ToolCalls)
        case toolOutput(ToolOutput)
        case response(Response)
        case reasoning(Reasoning)

        /// Identifies the entry within the transcript.
        public var id: String {
            switch self {
            case .instructions(let entry): entry.id
            case .prompt(let entry): entry.id
            case .toolCalls(let entry): entry.id
            case .toolOutput(let entry): entry.id
            case .response(let entry): entry.id
            case .reasoning(let entry): entry.id
            }
        }

        /// The entry's kind and content.
        public var description: String { "(\(kindName)) \(text)" }

        package var kindName: String {
            switch self {
            case .instructions: "Instructions"
            case .prompt: "Prompt"
            case .toolCalls: "Tool calls"
            case .toolOutput: "Tool output"
            case .response: "Response"
            case .reasoning: "Reasoning"
            }
        }

        package var text: String { if case .toolCalls(let calls) = self { calls.description } else { segments.text } }

        package var isPrompt: Bool { if case .prompt = self { true } else { false } }

        /// The entry's content. Tool calls have none.
        package var segments: [Segment] {
            switch self {
            case .instructions(let entry): entry.segments
            case .prompt(let entry): entry.segments
            case .toolCalls: []
            case .toolOutput(let entry): entry.segments
            case .response(let entry): entry.segments
            case .reasoning(let entry): entry.segments
            }
        }

        package func replacingSegments(with segments: [Segment]) -> Entry {
            func replacing<Payload>(_ path: WritableKeyPath<Payload, [Segment]>, in payload: Payload) -> Payload {
                var copy = payload
                copy[keyPath: path] = segments
                return copy
            }
            return switch self {
            case .instructions(let entry): .instructions(replacing(\.segments, in: entry))
            case .prompt(let entry): .prompt(replacing(\.segments, in: entry))
            case .toolCalls: self
            case .toolOutput(let entry): .toolOutput(replacing(\.segments, in: entry))
            case .response(let entry): .response(replacing(\.segments, in: entry))
            case .reasoning(let entry): .reasoning(replacing(\.segments, in: entry))
            }
        }
    }
}
