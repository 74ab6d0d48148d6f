import Synchronization
package import TenonHTTP
package import TenonJSON
package import TenonSession

/// Writes the reply to a ``CompletionRequest``: as events while it grows, or whole at its end.
package final class CompletionWriter: Sendable {
    private struct State {
        var format: any ReplyFormat
        /// The latest try's answer, as far as it has been sent.
        var answer: String = ""
    }

    private let request: CompletionRequest
    private let responder: any HTTPResponder
    private let state: Mutex<State>

    package init(for request: CompletionRequest, to responder: any HTTPResponder) {
        self.request = request
        self.responder = responder
        let format: any ReplyFormat =
            switch request.spelling {
            case .chat: ChatReply(for: request)
            case .text: TextReply(for: request)
            case .response(let setting): ResponseReply(model: request.model, setting: setting)
            }
        state = Mutex(State(format: format))
    }

    package func add(reasoning text: String) {
        if !text.isEmpty { send { $0.format.add(reasoning: text) } }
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
    package func report(_ news: JSON) {
        if request.streams { send { $0.format.report(news) } }
    }

    /// Ends the reply. `notes` follow the answer, where no stop text cuts them, and `news` becomes its `tenon` member.
    package func finish(
        answer: String, notes: [String] = [], calls: [Transcript.ToolCall] = [], wasCutOff: Bool,
        usage: LanguageModelSession.Usage, news: JSON? = nil
    ) {
        let kept = cutAtStop(answer)
        extend(to: ([kept] + notes).joined(separator: "\n\n"))
        let ending = ReplyEnding(
            calls: calls, wasCutOff: wasCutOff && kept == answer, usage: request.disclosed(usage), news: news)
        send { state in
            let (events, document) = state.format.finish(ending)
            if !request.streams {
                responder.send(status: 200, headers: ["Content-Type": "application/json"], body: document.text())
            }
            return events
        }
    }

    /// Ends a stream that has begun with an error's body.
    package func fail(_ body: JSON) { send { $0.format.fail(body) } }

    private func cutAtStop(_ text: String) -> String {
        String(text[..<(request.stops.compactMap { text.firstRange(of: $0)?.lowerBound }.min() ?? text.endIndex)])
    }

    private func extend(to text: String) {
        send { state in
            guard !state.answer.utf8.starts(with: text.utf8) else { return [] }
            let sent = exchange(&state.answer, with: text).utf8
            // What was sent cannot be taken back, so a second try follows the first.
            guard text.utf8.starts(with: sent) else { return state.format.add(text: "\n" + text) }
            return state.format.add(text: String(decoding: text.utf8.dropFirst(sent.count), as: UTF8.self))
        }
    }

    /// Events are sent under the lock, which keeps them in the order of their numbers.
    private func send(_ change: (inout State) -> [ReplyEvent]) {
        state.withLock { state in
            for event in change(&state) where request.streams {
                responder.send(event: event.data, named: event.name, headers: [:])
            }
        }
    }
}
