import Foundation
import PluginTestSupport
import TenonHTTP
import TenonJSON
import TestSupport
import Testing

/// A running `tenon serve`, which is killed when the last reference goes.
final class Served: Sendable {
    struct Reply {
        let status: Int
        let headers: HTTPHeaders
        let text: String

        var json: JSON { (try? JSON(parsing: text)) ?? .null }
        var message: JSON? { json["choices"]?.array?.first?["message"] }
        var events: [JSON] { text.split(separator: "\n").compactMap { try? JSON(parsing: String($0.dropFirst(6))) } }
        /// The items of a response.
        var output: [JSON] { json["output"]?.array ?? [] }
    }

    let process: ChildProcess
    let base: String
    /// Kept, since its model stops answering when it goes.
    private let stage: Stage?

    init(_ command: [String], in folder: URL? = nil, environment: [String: String] = [:], stage: Stage? = nil)
        async throws
    {
        self.stage = stage
        let process = try ChildProcess(command + ["--port", "0"], in: folder, environment: environment)
        self.process = process
        try #require(await eventually { process.output.hasSuffix("\n") }, "\(process.errors)")
        base = String(process.output.dropLast())
    }

    convenience init(_ stage: Stage, _ flags: String..., key: String = "") async throws {
        try await self.init(
            stage.command(["serve"] + flags), in: stage.folder.url,
            environment: stage.environment.merging(["TENON_SERVER_KEY": key]) { $1 }, stage: stage)
    }

    /// Serves a plugin whose instructions quote the names of the files in the stage's folder.
    convenience init(listingFilesOf stage: Stage) async throws {
        let manifest = """
            {"name": "shelf", "instructions": "Files: {list}", "command": "ls", "permissions": {"read": ["."]},
             "tools": [{"name": "list", "description": "List the files.", "arguments": [], "parameters": []}]}
            """
        try stage.folder.write(manifest, to: "shelf.json")
        try await self.init(stage, "--plugin", "./shelf.json", "--allow-run", "ls", "--allow-read", ".")
    }

    deinit { process.send(signal: SIGKILL) }

    func send(_ path: String, _ body: String? = nil, headers: [String: String] = [:], method: String? = nil)
        async throws -> Reply
    {
        var request = HTTPRequest(
            method ?? (body == nil ? "GET" : "POST"), try #require(URL(string: base + path)), timeout: .seconds(60))
        request.body = body.map { Array($0.utf8) }
        for (name, value) in headers { request.headers[name] = value }
        let response = try await HTTPClient().send(request)
        return Reply(
            status: response.status, headers: response.headers,
            text: String(decoding: try await response.body(stoppingPast: 1 << 26), as: UTF8.self))
    }

    func post(_ path: String, _ body: JSON, headers: [String: String] = [:]) async throws -> Reply {
        try await send(path, body.text(), headers: headers)
    }

    func complete(_ model: String, _ members: JSON.Object = [:]) async throws -> Reply {
        var body: JSON.Object = [
            "model": .string(model), "messages": [["role": "user", "content": "When is high water at Oban?"]],
        ]
        for (name, value) in members { body[name] = value }
        return try await send("/v1/chat/completions", JSON.object(body).text())
    }
}
