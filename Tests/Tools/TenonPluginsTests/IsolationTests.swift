import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSession
import Testing

@Suite(.timeLimit(.minutes(5))) struct IsolationTests {
    @Test(arguments: [
        ("segfault", "crashed (SIGSEGV"), ("abort", "crashed (SIGABRT"), ("exit", "exited with status 7"),
        ("hog", "more than its 256 MB of memory"), ("flood", "flooded its output"), ("flood_log", "flooded its output"),
        ("garble", "malformed message"),
    ])
    func aDisasterIsNamedAndTheNextCallStartsAfresh(tool: String, cause: String) async throws {
        let plugin = try await load(library("unruly")) { $0.memoryLimit = 256 << 20 }
        #expect(try await plugin.output("count") == "1")
        let failure = try #require(await plugin.failure(tool))
        #expect(failure.contains(cause) && failure.contains("outcome of this call is unknown"))
        let next = try await plugin.output("count")
        #expect(next.contains("state was lost") && next.hasSuffix("\n1"))
        #expect(try await plugin.output("count") == "2")
    }

    @Test(arguments: bothWays) func aHangTimesOutAndIsNotRetried(isolation: Plugin.Isolation) async throws {
        let log = EventLog()
        let plugin = try await load(library("unruly"), isolation, log: log) {
            $0.timeout = .seconds(2)
            $0.grace = .milliseconds(100)
        }
        let workers = plugin.workerIDs
        #expect(try await plugin.failure("hang")?.contains("timed out after 2 s") == true)
        #expect(!workers.contains(where: isRunning))
        #expect(try await plugin.output("count").contains("state was lost"))
        #expect(log.messages(.progress).count == 1)
    }

    @Test(arguments: [("wait", true), ("hang", false)])
    func cancellingKeepsOnlyAWorkerThatComplies(tool: String, complies: Bool) async throws {
        let log = EventLog()
        let plugin = try await load(library("unruly"), log: log) { if !complies { $0.grace = .milliseconds(100) } }
        let workers = plugin.workerIDs
        let call = Task { try await plugin.output(tool) }
        try #require(await eventually { !log.all.isEmpty })
        call.cancel()
        await #expect(throws: CancellationError.self) { try await call.value }
        #expect(workers.map(isRunning) == [complies])
    }

    @Test func aCancelledCallDoesNotUseUpTheNoteOfARestart() async throws {
        let log = EventLog()
        let plugin = try await load(library("unruly"), log: log)
        #expect(try await plugin.failure("exit") != nil)
        let call = Task { try await plugin.output("wait") }
        try #require(await eventually { !log.messages(.progress).isEmpty })
        call.cancel()
        await #expect(throws: CancellationError.self) { try await call.value }
        #expect(try await plugin.output("count").contains("state was lost"))
    }

    @Test(arguments: bothWays) func breachesOfTheContractAreSurvived(isolation: Plugin.Isolation) async throws {
        let log = EventLog()
        let plugin = try await load(library("unruly"), isolation, log: log)
        #expect(try await plugin.output("twice") == "first")
        #expect(try await plugin.output("not_utf8") == "caf\u{FFFD}")
        #expect(try await plugin.output("not_json") == "{oops")
        #expect(try await plugin.failure("huge")?.contains("limit of 16 MB") == true)
        #expect(log.messages(.fault).count == 3)
    }

    @Test func textLargerThanTheSocketCrossesWhole() async throws {
        let text = String(repeating: "tide \"🌊\"\n", count: 100_000)
        #expect(try await load(library("unruly")).output("echo", ["text": .string(text)]) == text)
    }

    @Test func whatAPluginPrintsBecomesEvents() async throws {
        let log = EventLog()
        let plugin = try await load(library("unruly"), log: log)
        #expect(try await plugin.output("print") == "result")
        await plugin.close()
        #expect(log.messages(.printed) == ["to output", "to error"])
    }

    @Test(arguments: bothWays, [false, true])
    func sessionsShareStateOnlyWhenPooled(isolation: Plugin.Isolation, pooled: Bool) async throws {
        let plugin = try await load(library("unruly"), isolation) { $0.poolsSessions = pooled }
        let first = LanguageModelSession(relayingTo: plugin)
        let second = LanguageModelSession(relayingTo: plugin)
        var counts: [String] = []
        for session in [first, second, first] { counts.append(try await session.respond(to: "count").content) }
        #expect(counts == (pooled ? ["1", "2", "3"] : ["1", "1", "2"]))
    }

    @Test func aWorkerEndsWithItsSessionOrItsPlugin() async throws {
        let plugin = try await load(library("unruly"))
        let answer = try await LanguageModelSession(relayingTo: plugin).respond(to: "process").content
        let workers = try await [#require(Int32(answer)), #require(Int32(load(library("unruly")).output("process")))]
        #expect(!workers.contains(getpid()))
        #expect(try await eventually { !workers.contains(where: isRunning) })
        withExtendedLifetime(plugin) {}
    }
}
