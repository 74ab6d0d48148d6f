import Foundation
import TenonJSON
import TenonSession

/// Puts a client's messages or items together as a transcript.
///
/// A client sends all of its history each time, so refusing a damaged call or a lost result would end its chat for good.
struct ClientHistory {
    /// Calls that follow one another are one round, up to this many.
    private static let longestRound: Int = 256

    /// The system messages, wherever they stand.
    var instructions: [String] = []
    private var entries: [Transcript.Entry] = []
    /// How many of the instructions came after the last entry.
    private var trailingCount: Int = 0
    /// The calls of the last round that have no result yet.
    private var openCalls: [Transcript.ToolCall] = []
    private var allCalls: [String: Transcript.ToolCall] = [:]

    init() {}

    /// Reads the messages of a chat completion.
    init(messages: JSONReader) throws {
        for message in try messages.elements() {
            if ["tool", "function"].contains(try message.required("role").json) {
                try add(result: message["content"], of: message["tool_call_id"], named: message["name"])
                continue
            }
            add(thought: (message["reasoning_content"] ?? message["reasoning"])?.json.string ?? "")
            try add(message: message)
            for call in try message.list("tool_calls") { try add(call: call.required("function"), id: call["id"]) }
        }
        guard !isEmpty else { throw messages.fault("must have at least one message.") }
    }

    var isEmpty: Bool { entries.isEmpty && instructions.isEmpty }

    /// Where nothing else waits for a reply, the system messages at the end are the prompt.
    var transcript: Transcript {
        var (instructions, entries) = (instructions, entries)
        let promptCount =
            switch entries.last {
            case .prompt, .toolOutput: 0
            case nil: min(instructions.count, 1)
            default: trailingCount
            }
        if promptCount > 0 {
            entries.append(.prompt(.init(segments: Self.joining(instructions.suffix(promptCount)))))
            instructions.removeLast(promptCount)
        }
        var transcript = Transcript(entries: entries)
        if !instructions.isEmpty {
            transcript.instructions = .init(segments: Self.joining(instructions[...]), toolDefinitions: [])
        }
        return transcript
    }

    /// Reads an item of the Responses API.
    mutating func add(item: JSONReader) throws {
        let type = try item["type"]?.string() ?? "message"
        switch type {
        case "message": try add(message: item)
        case "function_call": try add(call: item, id: item["call_id"])
        case "function_call_output": try add(result: item["output"], of: item["call_id"], named: item["name"])
        case "reasoning":
            let parts = try item.list("content").isEmpty ? item.list("summary") : item.list("content")
            add(thought: try parts.map { try $0.required("text").string() }.joined(separator: "\n"))
        default:
            throw item.fault(
                "has the type '\(type)'. Tenon takes message, function_call, function_call_output and reasoning.")
        }
    }

    private mutating func add(message: JSONReader) throws {
        let role = try message.required("role")
        let segments = try [Transcript.Segment](content: message["content"])
        switch role.json {
        case "system", "developer":
            instructions.append(segments.text)
            trailingCount += 1
        case "user": append(.prompt(.init(segments: segments)))
        case "assistant": if !segments.text.isEmpty { append(.response(.init(segments: segments))) }
        default: throw role.fault("must be system, developer, user, assistant or tool.")
        }
    }

    private mutating func add(thought: String) {
        if !thought.isEmpty { append(.reasoning(.init(segments: .init(text: thought)))) }
    }

    /// Arguments that are no JSON object are left out, as a session does with those that its own model writes.
    private mutating func add(call function: JSONReader, id: JSONReader?) throws {
        let written = function["arguments"]?.json
        let arguments = written?.string.map { try? JSON(parsingClientText: Array($0.utf8)) } ?? written
        try add(
            Transcript.ToolCall(
                id: id?.label() ?? Transcript.ToolCall.makeID(), toolName: Self.toolName(in: function["name"]),
                arguments: GeneratedContent(exactly: .object(arguments?.object ?? [:]))))
    }

    private mutating func add(_ call: Transcript.ToolCall) {
        var round = [call]
        if case .toolCalls(let earlier) = entries.last, earlier.count < Self.longestRound {
            entries.removeLast()
            round = earlier + round
        }
        append(.toolCalls(.init(round)))
        allCalls[call.id] = call
        openCalls = round
    }

    /// A result that follows no open call of its own gets one, since templates and servers refuse it alone.
    private mutating func add(result: JSONReader?, of id: JSONReader?, named name: JSONReader?) throws {
        let id = try id?.label()
        var index = openCalls.firstIndex { $0.id == id ?? $0.id }
        if index == nil {
            let earlier = id.flatMap { allCalls[$0] }
            add(
                Transcript.ToolCall(
                    id: Transcript.ToolCall.makeID(), toolName: try earlier?.toolName ?? Self.toolName(in: name),
                    arguments: earlier?.arguments ?? GeneratedContent(exactly: [:])))
            index = openCalls.indices.last
        }
        let call = openCalls.remove(at: index ?? 0)
        let segments = try [Transcript.Segment](content: result)
        entries.append(.toolOutput(.init(id: call.id, toolName: call.toolName, segments: segments)))
        trailingCount = 0
    }

    private mutating func append(_ entry: Transcript.Entry) {
        entries.append(entry)
        (trailingCount, openCalls) = (0, [])
    }

    private static func toolName(in field: JSONReader?) throws -> String {
        try (field?.string()).flatMap { $0.isEmpty ? nil : $0 } ?? "unknown"
    }

    private static func joining(_ texts: ArraySlice<String>) -> [Transcript.Segment] {
        .init(text: texts.joined(separator: "\n\n"))
    }
}

extension [Transcript.Segment] {
    fileprivate init(content: JSONReader?) throws {
        guard let content, content.json.array != nil else {
            self.init(text: try content?.string() ?? "")
            return
        }
        self.init(
            try content.elements().map { part -> MessagePart in
                switch try part.required("type").string() {
                case "text", "input_text", "output_text": return .text(try part.required("text").string())
                case "refusal": return .text(try part.required("refusal").string())
                case "image_url", "input_image":
                    // Any other address would have the server read a file, or fetch, for the client.
                    let image = try part.required("image_url")
                    let address = image["url"] ?? image
                    guard let url = URL(string: try address.string()), url.scheme == "data" else {
                        throw address.fault("must be a data: URL.")
                    }
                    return .image(url, label: nil)
                case let kind: throw part.fault("has the type '\(kind)'. Tenon takes texts and images.")
                }
            })
    }
}
