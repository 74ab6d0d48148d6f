import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSession
import TenonSupport
import TenonTesting
import TestSupport
import Testing

private struct Berth: Codable, Equatable {
    var port: String
    var depth: Int
}

extension SessionPropertyValues {
    @SessionPropertyEntry fileprivate var visits: Int = 0
    @SessionPropertyEntry fileprivate var berth: Berth = Berth(port: "nowhere", depth: 0)
}

@Suite(.timeLimit(.minutes(5))) struct SwiftSDKTests {
    let probe: URL
    let tide: JSON = ["port": "Oban", "heights": [4, 1]]

    init() async throws {
        probe = try await PluginFixture.compile(swift: Repository.fixture("Probe.swift"), module: "Probe")
    }

    @Test(arguments: bothWays) func castsCodableAndTaskLocalsWork(isolation: Plugin.Isolation) async throws {
        let calculator = try await Plugin("calculator", options: Plugin.Options(isolation: isolation))
        #expect(try await JSON(parsing: load(probe, isolation).output("runtime", tide)) == tide)
        #expect(try await calculator.output("calculate", ["expression": "6 * 7"]) == "42")
    }

    @Test(arguments: bothWays) func sessionPropertiesAreSharedWithTheApp(isolation: Plugin.Isolation) async throws {
        let session = LanguageModelSession(relayingTo: try await load(probe, isolation))
        session.properties.visits = 41
        session.properties.berth = Berth(port: "Wick", depth: 3)
        #expect(try await session.respond(to: "visit").content == "42 at Wick")
        #expect(session.properties.visits == 42)
        #expect(session.properties.berth == Berth(port: "Wick", depth: 4))
    }

    @Test(arguments: bothWays) func aToolConsultsAChildSession(isolation: Plugin.Isolation) async throws {
        let model = ScriptedModel([.call("ask"), .answer("Six."), .answer("Done.")])
        try await LanguageModelSession(model: model, tools: load(probe, isolation).tools).respond(to: "Ask.")
        #expect(model.requests[1].transcript.map(\.text) == ["Be brief.", "Tide?"])
        #expect(model.requests[2].transcript.last?.text == "Six.")
    }

    @Test func aChildsAnswerThatWasCutOffIsAFailure() async throws {
        let model = ScriptedModel([.call("ask"), .answer("Si").cutOff, .answer("Done.")])
        try await LanguageModelSession(model: model, tools: load(probe).tools).respond(to: "Ask.")
        #expect(model.requests[2].transcript.last?.text.contains("cut off") == true)
    }

    @Test func aChildsTimeIsNotTheCalls() async throws {
        let model = ScriptedModel { request in
            guard request.transcript.last?.text == "Tide?" else {
                return request.transcript.last?.isPrompt == true
                    ? .call("ask") : .answer(request.transcript.last?.text ?? "")
            }
            try await Task.sleep(for: .seconds(3))
            return .answer("Six.")
        }
        let session = LanguageModelSession(
            model: model, tools: try await load(probe) { $0.timeout = .seconds(2) }.tools)
        #expect(try await session.respond(to: "Ask.").content == "Six.")
    }

    @Test(arguments: bothWays) func callsOverlap(isolation: Plugin.Isolation) async throws {
        let plugin = try await load(probe, isolation)
        async let first = plugin.output("meet")
        #expect(try await [plugin.output("meet"), first] == ["Met.", "Met."])
    }

    @Test(arguments: bothWays) func cancellationReachesTheToolsTask(isolation: Plugin.Isolation) async throws {
        let log = EventLog()
        let plugin = try await load(probe, isolation, log: log)
        let call = Task { try await plugin.output("sleep") }
        try #require(await eventually { log.messages(.progress) == ["Asleep."] })
        call.cancel()
        await #expect(throws: CancellationError.self) { try await call.value }
        #expect(log.messages(.info) == ["Woken."])
    }

    @Test func aTrapEndsOnlyTheWorker() async throws {
        let log = EventLog()
        #expect(try await load(probe, log: log).failure("trap", tide)?.contains("crashed") == true)
        #expect(log.messages(.printed).contains { $0.contains("Index out of range") })
    }
}

@Suite(.timeLimit(.minutes(5)), .enabled("Rust needs cargo.") { try await PluginFixture.hasCargo }) struct RustSDKTests
{
    @Test(arguments: bothWays) func aPanicIsAnErrorAndKeepsTheSession(isolation: Plugin.Isolation) async throws {
        let plugin = try await load(PluginFixture.compile(crate: Repository.fixture("panicky")), isolation)
        #expect(try await plugin.output("count") == "1")
        #expect(try await plugin.failure("pick", ["index": 2])?.contains("panicked: index out of bounds") == true)
        #expect(try await plugin.output("pick", ["index": 1]) == "Wick")
        #expect(try await plugin.output("count") == "2")
    }
}

@Suite(.timeLimit(.minutes(5))) struct CSDKTests {
    @Test func helpersReadWhateverTheHostWrites() async throws {
        let plugin = try await load(library("unruly"))
        var random = SeededGenerator(seed: 1)
        let pieces = ["\"", "\\", "\n", "\u{1}", "é", "🌊", "}", "]", ",", ":", " ", "%s", "text", "\\u0041"]
        for length in 0..<100 {
            let text = (0..<length % 12).compactMap { _ in pieces.randomElement(using: &random) }.joined()
            let decoy: JSON = ["text": [.string(text), ["text": 1]]]
            #expect(try await plugin.output("echo", ["_\(text)": decoy, "text": .string(text)]) == text)
        }
    }
}
