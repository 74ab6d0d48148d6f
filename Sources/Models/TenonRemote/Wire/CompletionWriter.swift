import Foundation
import Synchronization
package import TenonHTTP
package import TenonJSON
package import TenonSession

/// Writes the reply to a ``CompletionRequest``: as chunks while it grows, or whole at its end.
package final class CompletionWriter: Sendable {
    private struct State {
        var answer: String = ""
        var reasoning: String = ""
        var hasBegun: Bool = false
    }

    private let id: String = "chatcmpl-\(UUID().uuidString.lowercased())"
    private let created = Int(Date.now.timeIntervalSince1970)
    private let request: CompletionRequest
    private let responder: any HTTPResponder
    private let state = Mutex(State())

    package init(for request: CompletionRequest, to responder: any HTTPResponder) {
        self.request = request
        self.responder = responder
    }

    package func add(reasoning text: String) {
        guard !text.isEmpty else { return }
        state.withLock { $0.reasoning += text }
        stream(["reasoning_content": .string(text)])
    }

    /// Shows the answer so far, less any end of it that may turn out to be a stop text.
    package func show(answer: String) {
        guard request.streams else { return }
        let text = cutAtStop(answer)
        let held =
            request.stops.flatMap { stop in (1...stop.count).filter { text.hasSuffix(stop.prefix($0)) } }.max() ?? 0
        extend(to: String(text.dropLast(held)))
    }

    /// Sends news that the format has no place for, in a chunk's `tenon` member.
    package func report(_ news: JSON) { stream([:], news: news) }

    /// Ends the reply. `notes` follow the answer, where no stop text cuts them, and `news` becomes its `tenon` member.
    package func finish(
        answer: String, notes: [String] = [], calls: [Transcript.ToolCall] = [], wasCutOff: Bool,
        usage: LanguageModelSession.Usage,
        news: JSON? = nil
    ) {
        let kept = cutAtStop(answer)
        let text = ([kept] + notes).joined(separator: "\n\n")
        let reason: JSON = !calls.isEmpty ? "tool_calls" : wasCutOff && kept == answer ? "length" : "stop"
        let written = calls.map { $0.wireForm(named: $0.toolName) }
        guard request.streams else {
            let reasoning = state.withLock { $0.reasoning }
            let message: JSON = [
                "role": "assistant", "content": text.isEmpty && !calls.isEmpty ? JSON.null : .string(text),
                "refusal": JSON.null,
                "reasoning_content": reasoning.isEmpty ? nil : .string(reasoning),
                "tool_calls": calls.isEmpty ? nil : .array(written.map(JSON.object)),
            ]
            let choice: JSON = ["index": 0, "message": message, "logprobs": JSON.null, "finish_reason": reason]
            let body = envelope("chat.completion", choices: [choice], usage: usage, news: news)
            return responder.send(status: 200, headers: ["Content-Type": "application/json"], body: body)
        }
        extend(to: text)
        for (index, var call) in written.enumerated() {
            call["index"] = JSON(index)
            stream(["tool_calls": [.object(call)]])
        }
        stream([:], reason: reason, news: news)
        if request.streamsUsage {
            responder.send(event: envelope("chat.completion.chunk", choices: [], usage: usage), headers: [:])
        }
        responder.send(event: "[DONE]", headers: [:])
    }

    private func cutAtStop(_ text: String) -> String {
        String(text[..<(request.stops.compactMap { text.firstRange(of: $0)?.lowerBound }.min() ?? text.endIndex)])
    }

    private func extend(to text: String) {
        let piece = state.withLock { state -> String in
            guard !state.answer.utf8.starts(with: text.utf8) else { return "" }
            defer { state.answer = text }
            // What was sent cannot be taken back, so a second try follows the first.
            guard text.utf8.starts(with: state.answer.utf8) else { return "\n" + text }
            return String(decoding: text.utf8.dropFirst(state.answer.utf8.count), as: UTF8.self)
        }
        if !piece.isEmpty { stream(["content": .string(piece)]) }
    }

    private func stream(_ delta: JSON.Object, reason: JSON = .null, news: JSON? = nil) {
        guard request.streams else { return }
        state.withLock { state in
            var delta = delta
            if !exchange(&state.hasBegun, with: true) { delta["role"] = "assistant" }
            let choice: JSON = ["index": 0, "delta": .object(delta), "logprobs": JSON.null, "finish_reason": reason]
            responder.send(event: envelope("chat.completion.chunk", choices: [choice], news: news), headers: [:])
        }
    }

    private func envelope(_ kind: JSON, choices: [JSON], usage: LanguageModelSession.Usage? = nil, news: JSON? = nil)
        -> String
    {
        let members: JSON = [
            "id": .string(id), "object": kind, "created": JSON(created), "model": .string(request.model),
            "choices": .array(choices),
            "usage": usage?.wireForm, "tenon": news,
        ]
        return members.text()
    }
}
