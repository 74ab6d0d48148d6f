import TenonJSON
import TenonSession

/// One way to spell a reply. It is told of each part in turn, and gives the events that a stream would carry.
protocol ReplyFormat: Sendable {
    mutating func add(reasoning: String) -> [ReplyEvent]
    mutating func add(text: String) -> [ReplyEvent]
    /// Tells of an agent's progress, for which the protocol has no place.
    mutating func report(_ news: JSON) -> [ReplyEvent]
    /// The last events, and the whole reply as one document.
    mutating func finish(_ ending: ReplyEnding) -> (events: [ReplyEvent], document: JSON)
    /// Ends a stream with the body that an error status would have had.
    mutating func fail(_ body: JSON) -> [ReplyEvent]
}

extension ReplyFormat {
    mutating func fail(_ body: JSON) -> [ReplyEvent] { [ReplyEvent(body)] }
}

/// A server-sent event. One without data only keeps the stream alive.
struct ReplyEvent {
    static let done = ReplyEvent(data: "[DONE]")

    var name: String?
    var data: String?
}

extension ReplyEvent {
    init(_ json: JSON, named name: String? = nil) { self.init(name: name, data: json.text()) }
}

/// What is known of a reply once its text is complete.
struct ReplyEnding {
    let calls: [Transcript.ToolCall]
    let wasCutOff: Bool
    let usage: LanguageModelSession.Usage
    /// The reply's `tenon` member.
    let news: JSON?

    var finishReason: JSON { !calls.isEmpty ? "tool_calls" : wasCutOff ? "length" : "stop" }
}
