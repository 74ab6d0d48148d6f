import Foundation
import TenonJSON
import TenonSession

extension Transcript {
    /// Reads a client's chat messages. Its system messages, wherever they stand, become the instructions.
    init(messages: JSONReader) throws {
        var system: [String] = []
        var entries: [Entry] = []
        var unanswered: [ToolCall] = []
        func requireResults() throws {
            if let call = unanswered.first {
                throw messages.fault("has no tool message for the call '\(call.id)'. Add one after it.")
            }
        }
        for message in try messages.elements() {
            let role = try message.required("role")
            let segments = try [Segment](content: message["content"])
            if role.json != "tool" { try requireResults() }
            switch role.json {
            case "system", "developer": system.append(segments.text)
            case "user": entries.append(.prompt(Prompt(segments: segments)))
            case "assistant":
                if let thought = try (message["reasoning_content"] ?? message["reasoning"])?.string(), !thought.isEmpty
                {
                    entries.append(.reasoning(Reasoning(segments: .init(text: thought))))
                }
                if !segments.text.isEmpty { entries.append(.response(Response(segments: segments))) }
                unanswered = try message.list("tool_calls").map(ToolCall.init(wireForm:))
                if !unanswered.isEmpty { entries.append(.toolCalls(ToolCalls(unanswered))) }
            case "tool":
                let id = try message.required("tool_call_id")
                guard let index = unanswered.firstIndex(where: { $0.id == id.json.string }) else {
                    throw id.fault("matches no open call of the assistant's message before it.")
                }
                let call = unanswered.remove(at: index)
                entries.append(.toolOutput(ToolOutput(id: call.id, toolName: call.toolName, segments: segments)))
            default: throw role.fault("must be system, developer, user, assistant or tool.")
            }
        }
        try requireResults()
        switch entries.last {
        case .prompt, .toolOutput: self.init(entries: entries)
        default: throw messages.fault("must end with a message from the user or a tool.")
        }
        if !system.isEmpty {
            instructions = Instructions(segments: .init(text: system.joined(separator: "\n\n")), toolDefinitions: [])
        }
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
                case "text": return .text(try part.required("text").string())
                case "refusal": return .text(try part.required("refusal").string())
                case "image_url":
                    // Any other address would have the server read a file, or fetch, for the client.
                    let address = try part.required("image_url").required("url")
                    guard let url = URL(string: try address.string()), url.scheme == "data" else {
                        throw address.fault("must be a data: URL.")
                    }
                    return .image(url, label: nil)
                case let kind: throw part.fault("has the type '\(kind)'. Tenon takes text and image_url.")
                }
            })
    }
}
