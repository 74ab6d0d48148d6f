import Foundation
import TenonJSON
import TenonMCP
import TenonPlugins
import TenonSession
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(2))) struct ClientTests {
    let events = AsyncStream<Plugin.Event>.makeStream()

    func configuration(_ manner: String) -> MCPServerConfiguration {
        MCPServerConfiguration(
            name: "mock", command: "python3", arguments: [Repository.fixture("server.py").path, manner])
    }

    func connect(_ manner: String = "stateless", timeout: Duration = .seconds(60)) async throws -> MCPClient {
        try await MCPClient(configuration(manner), timeout: timeout) { events.continuation.yield($0) }
    }

    /// Waits for an event that has these words.
    func event(_ words: String) async -> Plugin.Event? { await events.stream.first { $0.message.contains(words) } }

    @Test(arguments: ["stateless", "handshaking", "fragile", "silent", "slow"])
    func everyEraListsItsPagesAndCalls(manner: String) async throws {
        let client = try await connect(manner)
        #expect(
            client.tools.map(\.name) == [
                "echo", "environment", "fail", "crash", "hang", "blocks", "pid", "ask", "picture",
            ])
        #expect(client.tools.filter { !$0.changesState }.map(\.name) == ["echo"])
        #expect(client.tools.allSatisfy { Transcript.ToolDefinition(tool: $0).advice == "Echo first." })
        #expect(try await client.call("echo", #"{"n": 9007199254741001}"#) == #"{"n": 9007199254741001}"#)
        #expect(await event(#""broken" is left out"#)?.kind == .warning)
        #expect(await events.stream.first { $0.kind == .progress }?.fraction == 0.25)
    }

    @Test func aServersPingIsAnswered() async throws {
        let client = try await connect("handshaking")
        #expect(await event("answer {}") != nil)
        await client.close()
    }

    @Test(arguments: [("future", "speaks revision [\"2099-01-01\"]"), ("endless", "pages of tools without end")])
    func aServerThatCannotBeUsedIsRefused(manner: String, reason: String) async {
        #expect(await #expect(throws: TenonError.self) { try await connect(manner) }?.message.contains(reason) == true)
    }

    @Test func aMissingProgramIsNamed() async {
        let error = await #expect(throws: TenonError.self) {
            try await MCPClient(.init(commandLine: "no-such-server --x"))
        }
        #expect(error?.code == .serverFailed)
        #expect(error?.message.contains("not found") == true)
    }

    @Test func failuresAndOtherContentReachTheModelAsText() async throws {
        let client = try await connect()
        await #expect(throws: ToolFailure("No such port.")) { try await client.call("fail") }
        await #expect(throws: ToolFailure.self) { try await client.call("echo", #"{"n": "one"}"#) }
        #expect(try await client.call("blocks") == "[not shown: image image/png]\nInside.")
        #expect(try await client.call("ask") == "second try")
        await #expect(throws: ToolFailure.self) { try await client.call("ask", #"{"inputRequests": {"login": {}}}"#) }
    }

    @Test func anImageReachesTheSession() async throws {
        let tool = try #require(await connect().tools.first { $0.name == "picture" })
        let parts = try await tool.call(content: GeneratedContent(json: "{}")).parts
        #expect([Transcript.Segment](parts).images.map(\.url.absoluteString) == ["data:image/png;base64,iVBORw=="])
    }

    @Test func aCrashFailsOneCall() async throws {
        let client = try await connect()
        let failure = await #expect(throws: ToolFailure.self) { try await client.call("crash") }
        #expect(failure?.message.contains(/exited with status 1, after printing: .*Out of ink/) == true)
        #expect(try await client.call("echo") == "{}")
    }

    @Test func aLateCallIsCancelledOnTheServer() async throws {
        let client = try await connect(timeout: .milliseconds(100))
        await #expect(
            throws: ToolFailure(
                "The MCP server mock did not answer within 0.1 s. The outcome of this call is unknown: it may have taken effect."
            )
        ) {
            try await client.call("hang")
        }
        #expect(await event("notifications/cancelled") != nil)
        await client.close()
    }

    @Test func aCancelledCallLeavesTheServerRunning() async throws {
        let client = try await connect()
        let call = Task { try await client.call("hang") }
        let pid = try await client.call("pid")
        call.cancel()
        await #expect(throws: CancellationError.self) { try await call.value }
        #expect(try await client.call("pid") == pid)
    }

    @Test func theEnvironmentIsCleanAndCredentialsStayOutOfOutputs() async throws {
        let folder = try ScratchFolder()
        var configuration = configuration("stateless")
        configuration.environment = ["PORT": "Oban", "API_KEY": "hunter2hunter2"]
        configuration.workingDirectory = folder.url
        let seen = try JSON(parsing: await MCPClient(configuration).call("environment"))
        #expect([seen["PORT"], seen["API_KEY"]] == ["Oban", "[secret]"])
        let own = ProcessInfo.processInfo.environment.keys
        let plain = /HOME|LANG|LC_.*|LOGNAME|PATH|SHELL|SHLVL|TERM|TMPDIR|TZ|USER|PYENV_.*|(OLD)?PWD|_/
        #expect(own.filter { seen[$0] != nil && $0.wholeMatch(of: plain) == nil }.isEmpty)
        #expect(seen["cwd"]?.string == folder.url.resolvingSymlinksInPath().path)
    }

    @Test func aServerThatWillNotStopIsKilled() async throws {
        let client = try await connect("stubborn")
        let pid = try await client.call("pid")
        await client.close()
        #expect(!URL(filePath: "/proc/\(pid)").exists)
    }

    @Test func aServerEndsWithItsClient() async throws {
        let pid = try await connect().call("pid")
        while URL(filePath: "/proc/\(pid)").exists { try await Task.sleep(for: .milliseconds(20)) }
    }
}

extension MCPClient {
    fileprivate func call(_ name: String, _ arguments: String = "{}") async throws -> String {
        try await #require(tools.first { $0.name == name }).call(content: GeneratedContent(json: arguments)).parts.text
    }
}
