import Foundation
import PluginTestSupport
import TenonHTTP
import TenonJSON
import TestSupport
import Testing

/// What the workbench's page asks of the server. verify/workbench.sh drives the page itself.
@Suite(.timeLimit(.minutes(3))) struct WorkbenchTests {
    /// A request whose events are read as they come.
    private struct Events {
        let response: HTTPResponse
        var bytes: [UInt8] = []

        mutating func next(_ key: String) async throws -> JSON {
            while true {
                while let end = bytes.firstIndex(of: 0x0A) {
                    let event = try? JSON(parsing: Array(bytes[..<end].dropFirst(6)))
                    bytes.removeSubrange(...end)
                    if let value = event?[key] { return value }
                }
                bytes += try #require(try await response.nextChunk(), "No event had '\(key)'.")
            }
        }
    }

    private struct Page {
        let served: Served
        let token: String

        init(_ served: Served) async throws {
            self.served = served
            try #require(await eventually { served.process.errors.contains(/#token=\w+\n/) })
            token = String(try #require(served.process.errors.firstMatch(of: /#token=(\w+)/)).1)
        }

        func open(_ body: JSON? = nil, token: String? = nil) async throws -> Events {
            let url = try #require(URL(string: served.base + "/workbench"))
            var request = HTTPRequest(body == nil ? "GET" : "POST", url, timeout: .seconds(60))
            request.body = body.map { Array($0.text().utf8) }
            request.headers["Workbench-Token"] = token ?? self.token
            return Events(response: try await HTTPClient().send(request))
        }

        func ask(_ body: JSON, for key: String, token: String? = nil) async throws -> JSON {
            var events = try await open(body, token: token)
            return try await events.next(key)
        }
    }

    private static let addJam: JSON = ["action": "call", "tool": "add_item", "arguments": #"{"item": "jam"}"#]

    private func page(on stage: Stage) async throws -> Page {
        let source = Repository.root.appending(path: "Tests/Testing/TenonHarnessTests/Fixtures/list.c")
        let library = try await PluginFixture.compile(source: source, flags: ["-DFLAW=NONE", "-DPRIVATE=0"])
        return try await Page(Served(stage, "--plugin", library.path, "--allow-write", ".", "--no-lookup"))
    }

    @Test func aChangeIsPreviewedApprovedAndUndoneOnlyWithTheToken() async throws {
        let stage = try Stage(says("Hello."))
        let page = try await page(on: stage)
        #expect(
            try await page.ask(Self.addJam, for: "result", token: "wrong")["error"]?.string?.contains("link") == true)

        var call = try await page.open(Self.addJam)
        let approval = try await call.next("approval")
        #expect(approval["diff"] == "+jam\n")
        let decision: JSON = ["action": "decide", "id": approval["id"], "approve": true]
        #expect(try await page.open(decision, token: "wrong").response.status == 403)
        #expect(!stage.folder.names.contains("list"))
        #expect(try await page.ask(decision, for: "approved") == true)
        let undo: JSON = ["action": "undo", "id": try await call.next("result")["id"]]
        #expect(try stage.text(of: "list") == "jam\n")
        #expect(try await page.open(decision).response.status == 409)

        #expect(try await page.open(undo, token: "wrong").response.status == 403)
        #expect(try await page.ask(undo, for: "undone") == true)
        #expect(!stage.folder.names.contains("list"))
    }

    @Test func aDeniedCallChangesNothing() async throws {
        let stage = try Stage(says("Hello."))
        let page = try await page(on: stage)
        var call = try await page.open(Self.addJam)
        _ = try await page.ask(
            ["action": "decide", "id": call.next("approval")["id"], "approve": false], for: "approved")
        #expect(try await call.next("result")["error"] != nil)
        #expect(!stage.folder.names.contains("list"))
    }

    @Test func aTurnIsApprovedTimedSavedAndUndone() async throws {
        let stage = try Stage { request, response in
            let isAsked = request.json["messages"]?.array?.last?["role"] == "user"
            response.stream(
                request.json["tools"] == nil
                    ? says("") : isAsked ? calls("add_item", #"{"item": "jam"}"#) : says("**Added** <b>jam</b>"))
        }
        let page = try await page(on: stage)
        var turn = try await page.open(["action": "chat", "chat": "1", "agent": "agent", "prompt": "Add jam."])
        let id = try await turn.next("turn")
        _ = try await page.ask(
            ["action": "decide", "id": turn.next("approval")["id"], "approve": true], for: "approved")
        let paragraph = try await turn.next("answer")["tree"]?["children"]?.array?.first
        #expect(paragraph?["children"] == [["type": "strong", "children": ["Added"]], " ", "<b>", "jam", "</b>"])
        #expect(try await turn.next("timeline")["events"]?.array?.contains { $0["kind"] == "tool" } == true)
        #expect(try stage.text(of: "list") == "jam\n")
        #expect(
            try await page.ask(["action": "save", "id": id], for: "text").string?.contains(#""output": "Added.""#)
                == true)
        #expect(try await page.ask(["action": "undo", "id": id], for: "undone") == true)
        #expect(!stage.folder.names.contains("list"))
    }

    @Test(arguments: [false, true]) func anEditedProjectIsRebuiltUnlessAToolCouldHaveEditedIt(isWritable: Bool)
        async throws
    {
        let stage = try Stage(says("Hello."))
        try await tenon("new", "greeter", "--language", "c", in: stage.folder.url)
        let page = try await Page(
            Served(stage, "--plugin", "./greeter", isWritable ? "--allow-write" : "--allow-read", "."))
        var news = try await page.open()
        let source = try stage.text(of: "greeter/plugin.c")
        try stage.folder.write(source.replacing("Hello", with: "Ahoy"), to: "greeter/plugin.c")
        let phase: JSON = isWritable ? "changed" : "built"
        while try await news.next("state")["plugins"]?.array?.first?["build"]?["phase"] != phase {}
        let result = try await page.ask(
            ["action": "call", "tool": "greet", "arguments": #"{"name": "Bo"}"#], for: "result")
        #expect(result["output"] == (isWritable ? "Hello, Bo!" : "Ahoy, Bo!"))

        _ = try await page.ask(["action": "save", "id": result["id"]], for: "files")
        #expect(try stage.text(of: "greeter/cases.jsonl").hasSuffix(", Bo!\"}\n"))
        // The project's own case expects the greeting that it had.
        #expect(try await page.ask(["action": "test", "plugin": "greeter"], for: "passed") == .bool(isWritable))
    }
}
