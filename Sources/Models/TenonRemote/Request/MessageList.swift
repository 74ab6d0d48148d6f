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

    init(_ transcript: Transcript, names: ToolNames, model: String) throws {
        self.names = names
        self.model = model
        let turnStart = transcript.lastIndex(where: \.isPrompt) ?? 0
        for (position, entry) in transcript.enumerated() { try add(entry, isInCurrentTurn: position > turnStart) }
        flushAssistant()
        flushImages()
    }

    private mutating func add(_ entry: Transcript.Entry, isInCurrentTurn: Bool) throws {
        let images: [JSON] = try entry.segments.images.map {
            ["type": "image_url", "image_url": ["url": .string(try $0.address())]]
        }
        switch entry {
        case .instructions:
            if !entry.text.isEmpty { append(["role": "system", "content": .string(entry.text)]) }
            toolImages += images
        case .prompt(let prompt):
            flushImages()
            let text: JSON = .string(entry.text + Self.formatRequest(in: prompt))
            append([
                "role": "user", "content": images.isEmpty ? text : .array([["type": "text", "text": text]] + images),
            ])
        case .toolOutput(let output):
            let text = output.isFailure ? "Error: \(entry.text)" : entry.text
            append(["role": "tool", "tool_call_id": .string(output.id), "content": .string(text)])
            toolImages += images
        case .reasoning(let reasoning):
            guard isInCurrentTurn, let origin = ReasoningOrigin(of: reasoning), origin.model == model else { return }
            assistant[origin.field] = .string(entry.text)
        case .response:
            flushImages()
            assistant["content"] = .string((assistant["content"]?.string.map { $0 + "\n" } ?? "") + entry.text)
        case .toolCalls(let calls):
            flushImages()
            assistant["tool_calls"] = .array(calls.map(message))
            flushAssistant()
        }
    }

    private func message(for call: Transcript.ToolCall) -> JSON {
        [
            "id": .string(call.id), "type": "function",
            "function": [
                "name": .string(names.wireName(of: call.toolName)), "arguments": .string(call.arguments.jsonString),
            ],
        ]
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
