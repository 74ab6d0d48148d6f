import Foundation
import TenonJSON
import TenonSession

/// The reply of `/v1/chat/completions`.
struct ChatReply: ReplyFormat {
    private let envelope: ChoiceEnvelope
    private var text: String = ""
    private var reasoning: String = ""
    private var hasBegun: Bool = false

    init(for request: CompletionRequest) {
        envelope = ChoiceEnvelope(for: request, idPrefix: "chatcmpl", chunkKind: "chat.completion.chunk")
    }

    mutating func add(reasoning piece: String) -> [ReplyEvent] {
        reasoning += piece
        return [chunk(["reasoning_content": .string(piece)])]
    }

    mutating func add(text piece: String) -> [ReplyEvent] {
        text += piece
        return [chunk(["content": .string(piece)])]
    }

    mutating func report(_ news: JSON) -> [ReplyEvent] { [chunk([:], news: news)] }

    mutating func finish(_ ending: ReplyEnding) -> (events: [ReplyEvent], document: JSON) {
        let calls = ending.calls.map { $0.wireForm(named: $0.toolName) }
        var events: [ReplyEvent] = []
        for (index, var call) in calls.enumerated() {
            call["index"] = JSON(index)
            events.append(chunk(["tool_calls": [.object(call)]]))
        }
        events.append(chunk([:], reason: ending.finishReason, news: ending.news))
        let message: JSON = [
            "role": "assistant", "content": text.isEmpty && !calls.isEmpty ? JSON.null : .string(text),
            "refusal": JSON.null, "reasoning_content": reasoning.isEmpty ? nil : .string(reasoning),
            "tool_calls": calls.isEmpty ? nil : .array(calls.map(JSON.object)),
        ]
        return (events + envelope.close(ending), envelope.document("chat.completion", ["message": message], ending))
    }

    private mutating func chunk(_ delta: JSON.Object, reason: JSON = .null, news: JSON? = nil) -> ReplyEvent {
        var delta = delta
        if !exchange(&hasBegun, with: true) { delta["role"] = "assistant" }
        return envelope.chunk(["delta": .object(delta)], reason: reason, news: news)
    }
}

/// The reply of `/v1/completions`, which has no place for thoughts or calls.
struct TextReply: ReplyFormat {
    private let envelope: ChoiceEnvelope
    private var text: String = ""

    init(for request: CompletionRequest) {
        envelope = ChoiceEnvelope(for: request, idPrefix: "cmpl", chunkKind: "text_completion")
    }

    func add(reasoning: String) -> [ReplyEvent] { [ReplyEvent()] }

    mutating func add(text piece: String) -> [ReplyEvent] {
        text += piece
        return [envelope.chunk(["text": .string(piece)])]
    }

    func report(_ news: JSON) -> [ReplyEvent] { [ReplyEvent()] }

    func finish(_ ending: ReplyEnding) -> (events: [ReplyEvent], document: JSON) {
        let last = envelope.chunk(["text": ""], reason: ending.finishReason, news: ending.news)
        return ([last] + envelope.close(ending), envelope.document("text_completion", ["text": .string(text)], ending))
    }
}

/// What both of those put around their one choice.
private struct ChoiceEnvelope {
    private let head: JSON.Object
    private let streamsUsage: Bool

    init(for request: CompletionRequest, idPrefix: String, chunkKind: JSON) {
        head = [
            "id": .string("\(idPrefix)-\(UUID().uuidString.lowercased())"), "object": chunkKind,
            "created": JSON(Int(Date.now.timeIntervalSince1970)), "model": .string(request.model),
        ]
        streamsUsage = request.streamsUsage
    }

    func chunk(_ content: JSON.Object, reason: JSON = .null, news: JSON? = nil) -> ReplyEvent {
        ReplyEvent(.object(wrapping(content, reason: reason, news: news)))
    }

    /// What follows the last chunk.
    func close(_ ending: ReplyEnding) -> [ReplyEvent] {
        var members = head
        (members["choices"], members["usage"]) = ([], ending.usage.wireForm)
        return (streamsUsage ? [ReplyEvent(.object(members))] : []) + [.done]
    }

    func document(_ kind: JSON, _ content: JSON.Object, _ ending: ReplyEnding) -> JSON {
        var members = wrapping(content, reason: ending.finishReason, news: ending.news)
        (members["object"], members["usage"]) = (kind, ending.usage.wireForm)
        return .object(members)
    }

    private func wrapping(_ content: JSON.Object, reason: JSON, news: JSON?) -> JSON.Object {
        var (members, choice) = (head, content)
        (choice["index"], choice["logprobs"], choice["finish_reason"]) = (0, JSON.null, reason)
        (members["choices"], members["tenon"]) = ([.object(choice)], news)
        return members
    }
}
