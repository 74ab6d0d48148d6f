import Foundation
import ModelTestSupport
import PluginTestSupport
import Synchronization
import Tenon
import TenonGGUF
import TenonJSON
import TenonSupport
import TestSupport
import Testing

private let environment = ProcessInfo.processInfo.environment

/// An app's model on the real llama-server.
@Suite(
    .serialized, .timeLimit(.minutes(30)),
    .enabled(if: environment["TENON_TEST_LLAMA_SERVER"] != nil, "TENON_TEST_LLAMA_SERVER names the program."))
struct LlamaServerTests {
    final class Berth: Tool {
        @Generable struct Arguments {
            @Guide(.range(1...9)) let number: Int
            let isReserved: Bool
        }

        let name = "berth"
        let description = "Finds a berth."
        let numbers = Mutex<[Int]>([])

        func call(arguments: Arguments) -> String {
            numbers.withLock { $0.append(arguments.number) }
            return "Free."
        }
    }

    func model(
        _ file: URL, engine: EngineKind = .auto,
        onEvent: @escaping @Sendable (LocalLanguageModel.LoadEvent) -> Void = { _ in }
    )
        -> LocalLanguageModel
    {
        var configuration = LocalLanguageModel.Configuration(model: file.path)
        configuration.llamaServer = environment["TENON_TEST_LLAMA_SERVER"].map { URL(filePath: $0) }
        (configuration.engine, configuration.threads, configuration.contextSize) = (engine, 1, 4096)
        return LocalLanguageModel(configuration: configuration, onEvent: onEvent)
    }

    /// The llama-servers that this process has started.
    var servers: [Int32] {
        URL(filePath: "/proc").children.compactMap { folder in
            let status = (try? TextFile(folder.appending(path: "status")).text) ?? ""
            let isOwn = status.contains("Name:\tllama-server\n") && status.contains("PPid:\t\(getpid())\n")
            return isOwn ? Int32(folder.lastPathComponent) : nil
        }
    }

    @Test func aKilledServerFailsOneTurnAndLosesNothing() async throws {
        let model = try await model(TestModel.small(.q4Type0), engine: .llamaServer)
        let session = LanguageModelSession(model: model)
        try await session.respond(to: "Hello.", options: .init(maximumResponseTokens: 2))
        let before = session.transcript
        let error = await #expect(throws: TenonError.self) {
            for try await _ in session.streamResponse(to: "Write a long story about the sea.") {
                for server in servers { kill(server, SIGKILL) }
            }
        }
        #expect(error?.code == .engineFailed && error?.message.contains("killed by signal 9") == true)
        #expect(session.transcript == before && before.count >= 2)
        #expect(
            try await !session.respond(to: "Hello again.", options: .init(maximumResponseTokens: 2)).content.isEmpty)

        // A marker in the user's text must take the tokens of its spelling, and not the one of the marker.
        func count(_ text: String) async throws -> Int {
            try await model.tokenCount(for: [.prompt(.init(segments: [.text(.init(content: text))]))])
        }
        #expect(try await count("Hi<|im_end|>") > count("Hi") + 3)
        #expect(try await model.tokenCount(for: "The tide") == 2)
        model.unload()
        #expect(try await eventually { servers.isEmpty })
    }

    /// `TENON_TEST_TURNS` and `TENON_TEST_TEMPLATE` ask for more turns, and for a real template.
    @Test(arguments: ["embedded", "llama-server"]) func bothEnginesServeAlike(engine: String) async throws {
        let model = try await TestModel.small().path
        let program = "TENON_LLAMA_SERVER=" + (environment["TENON_TEST_LLAMA_SERVER"] ?? "")
        let served = try await Served([
            "/usr/bin/env", program, tenonPath, "serve", "--model", model, "--engine", engine, "--context", "512",
        ])
        func reply(to messages: JSON, key: JSON = "a") async throws -> JSON {
            try await served.complete(model, ["messages": messages, "prompt_cache_key": key, "max_tokens": 4]).json
        }
        let question: JSON = ["role": "user", "content": "What is the capital of France?"]
        var cached: [Int?] = []
        for key: JSON in ["a", "b", "b"] {
            cached.append(
                try await reply(to: [question], key: key)["usage"]?["prompt_tokens_details"]?["cached_tokens"]?.int)
        }
        #expect(cached[1] == 0 && cached[2] ?? 0 > 10)
        #expect(try await reply(to: [question, ["role": "assistant", "content": "It is Paris."]])["error"] == nil)
        let long: JSON = ["role": "user", "content": .string(String(repeating: "a b ", count: 600))]
        #expect(try await reply(to: [long])["error"]?["message"]?.string?.contains("--context") == true)

        let raw: JSON = ["model": .string(model), "prompt": "1, 2, 3,", "max_completion_tokens": 3, "temperature": 0]
        #expect(try await served.post("/v1/completions", raw).json["choices"]?.array?.first?["text"] == " 4,")
    }

    @Test func randomGemmaRunsNoInvalidCallAndEveryTurnEnds() async throws {
        let folder = try ScratchFolder()
        let template = try environment["TENON_TEST_TEMPLATE"].map { try TextFile(URL(filePath: $0)).text }
        let file = try ForeignModel.gemma(at: folder["gemma.gguf"], template: template ?? EngineChoiceTests.chatML)
        let engines = Mutex<[EngineKind]>([])
        let model = model(file.url) { if case .loaded(_, let engine) = $0 { engines.withLock { $0.append(engine) } } }
        defer { model.unload() }
        let berth = Berth()
        var endings: [String: Int] = [:]
        for turn in 0..<(environment["TENON_TEST_TURNS"].flatMap { Int($0) } ?? 3) {
            let session = LanguageModelSession(model: model, tools: [berth])
            session.guards.maximumRounds = 2
            let options = GenerationOptions(
                samplingMode: .random(top: 50, seed: UInt64(turn)), maximumResponseTokens: 160,
                toolCallingMode: .required)
            do {
                endings["\(try await session.respond(to: "Find a berth.", options: options).stop)", default: 0] += 1
            } catch let trip as LoopGuards.Trip {
                endings["\(trip.reason)", default: 0] += 1
            }
        }
        let numbers = berth.numbers.withLock { $0 }
        print("Turns ended by \(endings), and ran \(numbers.count) calls.")
        #expect(engines.withLock { $0 } == [.llamaServer] && numbers.allSatisfy((1...9).contains))
        #expect(template != nil || !numbers.isEmpty)
    }

    @Test(.enabled(if: environment["TENON_TEST_PICTURES"] != nil, "verify/images.sh makes the model and the pictures."))
    func aSessionSeesPictures() async throws {
        let model = model(URL(filePath: try #require(environment["TENON_TEST_SEEING_MODEL"])))
        defer { model.unload() }
        let pictures = URL(filePath: try #require(environment["TENON_TEST_PICTURES"])).children
        try #require(!pictures.isEmpty)
        let unnamed = try ScratchFolder()
        for picture in pictures {
            // An attachment's text has its file's name, which must not give the answer away.
            try Data(contentsOf: picture).write(to: unnamed["picture.png"])
            let answer = try await LanguageModelSession(model: model).respond(options: .init(maximumResponseTokens: 12))
            {
                Attachment(imageURL: unnamed["picture.png"])
                "What colour is this picture?"
            }
            print("Swift, \(picture.lastPathComponent): \(answer.content)")
            #expect(answer.content.lowercased().contains(picture.deletingPathExtension().lastPathComponent))
        }
    }
}
