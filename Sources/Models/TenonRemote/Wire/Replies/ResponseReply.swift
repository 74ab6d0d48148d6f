import Foundation
import TenonJSON
import TenonSession

/// The reply of `/v1/responses`: a list of items, each of which a stream opens, fills and closes in turn.
struct ResponseReply: ReplyFormat {
    /// What a request leaves for its response.
    struct Setting: Sendable {
        /// The settings that the response repeats.
        let echo: JSON.Object
        /// The whole conversation so far.
        let input: [JSON]
        /// Where the response is kept, unless the client declined that.
        let store: ResponseStore?
    }

    /// An item that is made of text. Its raw value is the type of its one part, and the stem of that part's events.
    private enum Prose: String {
        case reasoning = "reasoning_text"
        case message = "output_text"

        func part(_ text: String) -> JSON {
            ["type": .string(rawValue), "text": .string(text), "annotations": self == .message ? [] : nil]
        }

        func item(id: JSON, status: JSON, content: JSON) -> JSON {
            self == .message
                ? ["id": id, "type": "message", "role": "assistant", "status": status, "content": content]
                : ["id": id, "type": "reasoning", "summary": [], "status": status, "content": content]
        }
    }

    private let id = ResponseStore.ID()
    private let created = Int(Date.now.timeIntervalSince1970)
    private let model: String
    private let setting: Setting
    private var output: [JSON] = []
    private var openKind: Prose?
    private var openText: String = ""
    private var pending: [ReplyEvent] = []
    private var eventCount: Int = 0

    init(model: String, setting: Setting) {
        self.model = model
        self.setting = setting
    }

    mutating func add(reasoning: String) -> [ReplyEvent] { events { $0.write(reasoning, as: .reasoning) } }

    mutating func add(text: String) -> [ReplyEvent] { events { $0.write(text, as: .message) } }

    /// Clients refuse events of a type that they do not know, so this only shows that the stream is alive.
    mutating func report(_ news: JSON) -> [ReplyEvent] { events { $0.pending.append(ReplyEvent()) } }

    mutating func finish(_ ending: ReplyEnding) -> (events: [ReplyEvent], document: JSON) {
        let status = ending.wasCutOff ? "incomplete" : "completed"
        var document = JSON.null
        let events = events { reply in
            if ending.calls.isEmpty, reply.openKind != .message { reply.open(.message) }
            reply.closeItem(status: .string(status))
            for call in ending.calls { reply.write(call) }
            var members = reply.snapshot(status: .string(status))
            if ending.wasCutOff { members["incomplete_details"] = ["reason": "max_output_tokens"] }
            (members["usage"], members["tenon"]) = (ending.usage.responseForm, ending.news)
            document = .object(members)
            reply.emit("response.\(status)", ["response": document])
        }
        setting.store?.keep(document, after: setting.input, under: id)
        return (events, document)
    }

    /// Some clients look for the one event, and some for the other.
    mutating func fail(_ body: JSON) -> [ReplyEvent] {
        events { reply in
            var members = body.object ?? [:]
            for name in ["code", "message", "param"] { members[name] = body["error"]?[name] }
            reply.emit("error", members)
            var response = reply.snapshot(status: "failed")
            response["error"] = ["code": "server_error", "message": members["message"]]
            reply.emit("response.failed", ["response": .object(response)])
        }
    }

    // MARK: Items

    private mutating func write(_ text: String, as kind: Prose) {
        if openKind != kind { open(kind) }
        openText += text
        emit(about: kind, "response.\(kind.rawValue).delta", "delta", .string(text))
    }

    private mutating func open(_ kind: Prose) {
        closeItem()
        openKind = kind
        emit(item: kind.item(id: itemID(of: kind), status: "in_progress", content: []), "added")
        emit(about: kind, "response.content_part.added", "part", kind.part(""))
    }

    private mutating func closeItem(status: JSON = "completed") {
        guard let kind = openKind.take() else { return }
        let text = exchange(&openText, with: "")
        emit(about: kind, "response.\(kind.rawValue).done", "text", .string(text))
        emit(about: kind, "response.content_part.done", "part", kind.part(text))
        complete(kind.item(id: itemID(of: kind), status: status, content: [kind.part(text)]))
    }

    private mutating func write(_ call: Transcript.ToolCall) {
        let (itemID, index) = (JSON.string(id.item("fc", at: output.count)), JSON(output.count))
        let (name, arguments) = (JSON.string(call.toolName), JSON.string(call.arguments.jsonString))
        func item(status: JSON, arguments: JSON) -> JSON {
            [
                "id": itemID, "type": "function_call", "status": status, "call_id": .string(call.id), "name": name,
                "arguments": arguments,
            ]
        }
        emit(item: item(status: "in_progress", arguments: ""), "added")
        emit("response.function_call_arguments.delta", ["item_id": itemID, "output_index": index, "delta": arguments])
        emit(
            "response.function_call_arguments.done",
            ["item_id": itemID, "output_index": index, "name": name, "arguments": arguments])
        complete(item(status: "completed", arguments: arguments))
    }

    private mutating func complete(_ item: JSON) {
        emit(item: item, "done")
        output.append(item)
    }

    private func itemID(of kind: Prose) -> JSON { .string(id.item(kind == .message ? "msg" : "rs", at: output.count)) }

    private func snapshot(status: JSON) -> JSON.Object {
        var members: JSON.Object = [
            "id": .string(id.description), "object": "response", "created_at": JSON(created), "model": .string(model),
            "status": status, "error": .null, "incomplete_details": .null, "output": .array(output), "usage": .null,
        ]
        for (name, value) in setting.echo { members[name] = value }
        return members
    }

    // MARK: Events

    /// The events that a change brings, after those that open the stream if it is the first.
    private mutating func events(of change: (inout Self) -> Void) -> [ReplyEvent] {
        for type in eventCount == 0 ? ["response.created", "response.in_progress"] : [] {
            emit(type, ["response": .object(snapshot(status: "in_progress"))])
        }
        change(&self)
        return exchange(&pending, with: [])
    }

    private mutating func emit(item: JSON, _ stage: String) {
        emit("response.output_item.\(stage)", ["output_index": JSON(output.count), "item": item])
    }

    private mutating func emit(about kind: Prose, _ type: String, _ name: String, _ value: JSON) {
        var members: JSON.Object = [
            "item_id": itemID(of: kind), "output_index": JSON(output.count), "content_index": 0,
        ]
        members[name] = value
        if kind == .message, name != "part" { members["logprobs"] = [] }
        emit(type, members)
    }

    private mutating func emit(_ type: String, _ members: JSON.Object) {
        let head: [(String, JSON)] = [("type", .string(type)), ("sequence_number", JSON(eventCount))]
        pending.append(ReplyEvent(.object(JSON.Object(head + members.map { ($0, $1) })), named: type))
        eventCount += 1
    }
}

extension LanguageModelSession.Usage {
    fileprivate var responseForm: JSON {
        [
            "input_tokens": JSON(input.totalTokenCount), "output_tokens": JSON(output.totalTokenCount),
            "total_tokens": JSON(totalTokenCount),
            "input_tokens_details": ["cached_tokens": JSON(input.cachedTokenCount), "cache_write_tokens": 0],
            "output_tokens_details": ["reasoning_tokens": JSON(output.reasoningTokenCount)],
        ]
    }
}
