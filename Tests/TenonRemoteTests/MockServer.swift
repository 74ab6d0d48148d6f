import Foundation
import Synchronization
import TenonJSON
import TenonRemote
import TenonSession
import TestSupport

func delta(_ delta: JSON, finish: JSON? = nil) -> JSON { ["choices": [["delta": delta, "finish_reason": finish]]] }

func says(_ text: String) -> [JSON] { [delta(["content": .string(text)]), delta([:], finish: "stop")] }

func fragment(index: JSON? = nil, id: JSON? = nil, name: JSON? = nil, _ arguments: JSON) -> JSON {
    delta(["tool_calls": [["index": index, "id": id, "function": ["name": name, "arguments": arguments]]]])
}

func calls(_ name: JSON = "tide", _ arguments: JSON = #"{"port": "Oban"}"#) -> [JSON] {
    [fragment(index: 0, id: "c1", name: name, arguments), delta([:], finish: "tool_calls")]
}

extension LoopbackServer {
    /// Streams one reply for each request, and the last one again when they run out.
    convenience init(replies: [JSON]...) throws {
        try self.init { request, response in response.stream(replies[min(request.number, replies.count - 1)]) }
    }

    var model: ChatCompletionsLanguageModel { ChatCompletionsLanguageModel(name: "mock", url: url) }
}

extension LoopbackServer.Response {
    func stream(_ chunks: [JSON], ending: String = "data: [DONE]\n\n") {
        begin(headers: ["Content-Type": "text/event-stream"])
        for chunk in chunks { write("data: \(chunk.text())\n\n".utf8) }
        write(ending.utf8)
    }
}

final class Tide: Tool {
    @Generable struct Arguments { let port: String }

    let name: String
    let description = "Finds high water."
    private let seen = Mutex<[String]>([])

    init(name: String = "tide") { self.name = name }

    var ports: [String] { seen.withLock { $0.sorted() } }

    func call(arguments: Arguments) async throws -> String {
        seen.withLock { $0.append(arguments.port) }
        return "noon at \(arguments.port)"
    }
}
