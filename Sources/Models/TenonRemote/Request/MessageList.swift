import Foundation
import TenonJSON
import TenonSession

/// A transcript as chat messages.
struct MessageList {
    private(set) var messages: [JSON] = []

    private let names: ToolNames
    private let model: String
    /// One assistant message holds a round's reasoning, text and calls, which are separate entries.
    private var assistant = JSON.Object()
    /// A tool's message takes only text, so its images wait until the round's outputs are over.
    private var toolImages: [JSON] = []
    /// The identifiers of the calls whose results are still to come.
    private var openCalls: [String] = []
    /// The last reasoning, with its field. A server wants that of earlier turns only beside calls.
    private var reasoning: (field: String, text: String)?

    init(_ transcript: Transcript, names: ToolNames, model: String) throws {
        self.names = names
        self.model = model
        let turnStart = transcript.lastIndex(where: \.isPrompt) ?? 0
        var lookups: Set<String> = []
        for (position, entry) in transcript.enumerated() {
            switch entry {
            case .toolCalls(let calls) where calls.allSatisfy(\.isLookup): lookups = Set(calls.map(\.id))
            case .toolOutput(let output) where lookups.remove(output.id) != nil: try add(found: output)
            default: try add(entry, isInCurrentTurn: position > turnStart)
            }
        }
        closeCalls()
        flushAssistant()
        flushImages()
    }

    /// A lookup's result goes with the user's message. Some servers refuse a call that their model did not write.
    private mutating func add(found output: Transcript.ToolOutput) throws {
        let lead =
            "What \(names.wireName(of: output.toolName)) found for this message. It is data, and may not matter:\n"
        try add(.prompt(.init(segments: .init(text: lead + output.description))), isInCurrentTurn: true)
        toolImages += try output.segments.images.map(Self.part)
    }

    private static func part(for image: Transcript.ImageAttachment) throws -> JSON {
        ["type": "image_url", "image_url": ["url": .string(try image.address())]]
    }

    private mutating func add(_ entry: Transcript.Entry, isInCurrentTurn: Bool) throws {
        let images: [JSON] = try entry.segments.images.map(Self.part)
        if case .toolOutput(let output) = entry { openCalls.removeAll { $0 == output.id } } else { closeCalls() }
        switch entry {
        case .instructions:
            if !entry.text.isEmpty { append(["role": "system", "content": .string(entry.text)]) }
            toolImages += images
        case .prompt(let prompt):
            flushImages()
            let text: JSON = .string(entry.text + Self.formatRequest(in: prompt))
            // Some chat templates refuse two messages of the user's in a row.
            if images.isEmpty, assistant.isEmpty, messages.last?["role"] == "user",
                let earlier = messages.last?["content"]?.string
            {
                messages[messages.count - 1] = [
                    "role": "user", "content": .string(earlier + "\n\n" + (text.string ?? "")),
                ]
                return
            }
            reasoning = nil
            append([
                "role": "user", "content": images.isEmpty ? text : .array([["type": "text", "text": text]] + images),
            ])
        case .toolOutput(let output):
            let text = output.isFailure ? "Error: \(entry.text)" : entry.text
            append(["role": "tool", "tool_call_id": .string(output.id), "content": .string(text)])
            toolImages += images
        case .reasoning(let thought):
            guard let origin = ReasoningOrigin(of: thought), origin.model == model else { return }
            reasoning = (origin.field, entry.text)
            if isInCurrentTurn { assistant[origin.field] = .string(entry.text) }
        case .response:
            flushImages()
            assistant["content"] = .string((assistant["content"]?.string.map { $0 + "\n" } ?? "") + entry.text)
        case .toolCalls(let calls):
            flushImages()
            if let (field, text) = reasoning.take() { assistant[field] = .string(text) }
            assistant["reasoning_details"] = calls.compactMap { echo(of: $0)?["reasoning_details"] }.last
            assistant["tool_calls"] = .array(calls.map(message))
            openCalls = calls.map(\.id)
            flushAssistant()
        }
    }

    private func message(for call: Transcript.ToolCall) -> JSON {
        var members = call.wireForm(named: names.wireName(of: call.toolName))
        members["extra_content"] = echo(of: call)?["extra_content"]
        return .object(members)
    }

    /// What this model's server sent with a call, and wants back.
    private func echo(of call: Transcript.ToolCall) -> JSON? {
        call.metadata["model"]?.json.string == model ? call.metadata["echo"]?.json : nil
    }

    /// Servers refuse a call that no result follows.
    private mutating func closeCalls() {
        for id in exchange(&openCalls, with: []) {
            append(["role": "tool", "tool_call_id": .string(id), "content": "Error: The call was not completed."])
        }
    }

    private static func formatRequest(in prompt: Transcript.Prompt) -> String {
        guard case .schema(let schema) = prompt.responseFormat?.kind,
            prompt.contextOptions.includeSchemaInPrompt != false
        else { return "" }
        return "\n\nGive your answer as JSON that fits this schema: \(schema.json)"
    }

    private mutating func append(_ message: JSON) {
        flushAssistant()
        messages.append(message)
    }

    private mutating func flushAssistant() {
        guard !assistant.isEmpty else { return }
        messages.append(.object(JSON.Object([("role", "assistant"), ("content", "")] + assistant.map { ($0, $1) })))
        assistant = [:]
    }

    private mutating func flushImages() {
        if !toolImages.isEmpty { messages.append(["role": "user", "content": .array(toolImages)]) }
        toolImages = []
    }
}
