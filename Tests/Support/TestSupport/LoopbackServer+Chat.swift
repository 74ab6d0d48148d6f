package import TenonJSON

// The pieces of an OpenAI-compatible server's streamed replies.

package func delta(_ delta: JSON, finish: JSON? = nil) -> JSON {
    ["choices": [["delta": delta, "finish_reason": finish]]]
}

package func says(_ text: String) -> [JSON] { [delta(["content": .string(text)]), delta([:], finish: "stop")] }

package func fragment(index: JSON? = nil, id: JSON? = nil, name: JSON? = nil, _ arguments: JSON) -> JSON {
    delta(["tool_calls": [["index": index, "id": id, "function": ["name": name, "arguments": arguments]]]])
}

package func calls(_ name: JSON = "tide", _ arguments: JSON = #"{"port": "Oban"}"#) -> [JSON] {
    [fragment(index: 0, id: "c1", name: name, arguments), delta([:], finish: "tool_calls")]
}

extension LoopbackServer {
    /// Streams one reply for each request, and the last one again when they run out.
    package convenience init(replies: [JSON]...) throws {
        try self.init { request, response in response.stream(replies[min(request.number, replies.count - 1)]) }
    }
}

extension LoopbackServer.Response {
    package func stream(_ chunks: [JSON], ending: String = "data: [DONE]\n\n") {
        begin(headers: ["Content-Type": "text/event-stream"])
        for chunk in chunks { write("data: \(chunk.text())\n\n".utf8) }
        write(ending.utf8)
    }
}
