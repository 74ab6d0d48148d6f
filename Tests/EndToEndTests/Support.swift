import Foundation
import TenonJSON
import TestSupport

/// A folder to run `tenon` in, with a server that plays the model.
struct Stage {
    let folder: ScratchFolder
    let server: LoopbackServer

    /// The last reply is repeated for ever.
    init(_ replies: [JSON]...) throws {
        try self.init { request, response in response.stream(replies[min(request.number, replies.count - 1)]) }
    }

    init(handler: @escaping @Sendable (LoopbackServer.Request, LoopbackServer.Response) -> Void) throws {
        folder = try ScratchFolder()
        server = try LoopbackServer(handler: handler)
    }

    var environment: [String: String] { ["TENON_HOME": folder[".home"].path] }

    func command(_ words: [String]) -> [String] {
        [tenonPath] + words + ["--model", "mock", "--endpoint", server.url.absoluteString]
    }

    func start(_ words: String..., input: String = "") throws -> ChildProcess {
        try ChildProcess(command(words), in: folder.url, environment: environment, input: input)
    }

    @discardableResult
    func tenon(_ words: String..., input: String = "") async throws -> ChildProcess.Outcome {
        try await ChildProcess(command(words), in: folder.url, environment: environment, input: input).outcome()
    }

    /// The text of each message in a request, by default the last.
    func messages(_ number: Int? = nil) -> [String] {
        let request = server.requests.dropFirst(number ?? max(server.requests.count - 1, 0)).first
        return request?.json["messages"]?.array?.compactMap { $0["content"]?.string } ?? []
    }

    func toolNames(_ number: Int) -> [String] {
        server.requests.dropFirst(number).first?.json["tools"]?.array?.compactMap { $0["function"]?["name"]?.string }
            ?? []
    }

    func text(of path: String) throws -> String { try String(contentsOf: folder[path], encoding: .utf8) }
}

func calculates(_ expression: String) -> [JSON] {
    calls("calculate", .string(JSON.object(["expression": .string(expression)]).text()))
}

extension ChildProcess.Outcome {
    var errorCode: String? { (try? json)?["error"]?["code"]?.string }
}
