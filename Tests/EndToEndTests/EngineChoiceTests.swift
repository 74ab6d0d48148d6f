import Foundation
import ModelTestSupport
import PluginTestSupport
import TenonGGUF
import TenonJSON
import TestSupport
import Testing

/// Which engine gets a model, and what a llama-server is told. A script plays that program.
@Suite(.timeLimit(.minutes(5))) struct EngineChoiceTests {
    static let chatML = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    static let foreign = chatML + "{% if tools %}[AVAILABLE_TOOLS]{% endif %}"

    let folder: ScratchFolder
    /// No program but those that the tests name is found, whatever this machine has.
    let bare: [String: String]
    let environment: [String: String]

    init() throws {
        folder = try ScratchFolder()
        let script = Repository.fixture("llama-server.py").path
        bare = [
            "TENON_HOME": folder["home"].path, "LOG": folder["log"].path, "PATH": "/none", "TENON_LLAMA_SERVER": "",
        ]
        environment = bare.filter { $0.key != "PATH" }.merging(["TENON_LLAMA_SERVER": script]) { $1 }
        try write("plain.gguf")
        try write("kelp.gguf", ["general.architecture": .string("kelp")])
    }

    var log: [JSON] {
        ((try? String(contentsOf: folder["log"], encoding: .utf8)) ?? "").split(separator: "\n")
            .compactMap { try? JSON(parsing: String($0)) }
    }

    var requests: [JSON] { log.compactMap { $0["request"] } }

    func write(_ name: String, _ keys: [String: GGUFValue] = [:], template: String = chatML) throws {
        var model = RandomModel()
        model.chatTemplate = template
        try model.write(to: folder[name]) { metadata, _ in metadata.merge(keys) { $1 } }
    }

    func start(_ model: String, _ words: [String], with variables: [String: String]) throws -> ChildProcess {
        try ChildProcess(
            [tenonPath, "run", "--model", model, "--max-tokens", "8", "--threads", "1", "--json"] + words,
            in: folder.url,
            environment: variables)
    }

    func run(_ model: String, _ words: String..., with variables: [String: String]? = nil) async throws
        -> ChildProcess.Outcome
    {
        try await start(model, words, with: variables ?? environment).outcome()
    }

    @Test func autoTakesTheServerOnlyWhereItCanDoMore() async throws {
        try write("foreign.gguf", template: Self.foreign)
        try write("glm.gguf", template: Self.chatML + "{# <tool_call> tool_calls <arg_key> #}")
        #expect(try await !run("plain.gguf", "Hi").errors.contains("Running") && log.isEmpty)
        let gpu = environment.merging(["DEVICE": "  CUDA0: Sea 9 (8000 MiB, 7000 MiB free)"]) { $1 }
        try write("steps.gguf", template: Self.chatML + "{# xml_tools /system_override #}")
        #expect(try await !run("steps.gguf", "Hi", with: gpu).errors.contains("on llama-server") && log.isEmpty)
        for (model, variables, reason) in [
            ("kelp.gguf", environment, "since the embedded engine does not cover it"),
            ("plain.gguf", gpu, "for its GPU, Sea 9"),
            ("foreign.gguf", environment, "which knows its call format"),
            ("glm.gguf", environment, "which knows its call format"),
        ] {
            let outcome = try await run(model, "Hi", with: variables)
            #expect(try outcome.json["answer"] == "Done.")
            #expect(outcome.errors.contains("Running \(model) on llama-server, \(reason).\n"))
        }
        #expect(try await run("foreign.gguf", "Hi", with: bare).errors.contains("embedded engine, in plain steps"))
        #expect(try await run("kelp.gguf", "Hi", "--engine", "embedded").errors.contains("--engine llama-server"))
        #expect(try await run("plain.gguf", "Hi", "--engine", "llama-server", with: bare).errorCode == "engine_failed")
    }

    @Test func whatNoEngineRunsIsRefusedBeforeItsDownload() async throws {
        let weights = try Data(contentsOf: folder["kelp.gguf"]) + Data(count: 16 << 20)
        let hub = try LoopbackServer { request, response in
            if request.path.hasPrefix("/api/") {
                return response.send(body: #"{"siblings": [{"rfilename": "kelp-Q8_0.gguf"}]}"#.utf8)
            }
            guard request.path.hasSuffix(".gguf") else { return response.send(status: 404, body: []) }
            response.send(
                headers: ["Content-Length": "\(weights.count)"], body: request.method == "GET" ? weights : Data())
        }
        let variables = bare.merging(["HF_ENDPOINT": "\(hub.url)"]) { $1 }
        var refusals = [try await run("acme/kelp", "Hi", "--engine", "embedded", with: variables)]
        // A build that links llama.cpp has an engine for any architecture.
        if try await !tenon("doctor", environment: variables).output.contains("llama.cpp's library") {
            refusals += try await [
                tenon("pull", "acme/kelp", environment: variables), run("acme/kelp", "Hi", with: variables),
            ]
            #expect(refusals.suffix(2).allSatisfy { $0.errors.contains("Ollama") && $0.errors.contains("--endpoint") })
        }
        #expect(
            refusals.allSatisfy { $0.status == 1 && $0.errors.contains("'kelp'") && $0.errors.contains("llama-server") }
        )
        #expect(Set(hub.requests.compactMap { $0.headers["range"] }) == ["bytes=0-\((8 << 20) - 1)"])

        let served = environment.merging(["HF_ENDPOINT": "\(hub.url)"]) { $1 }
        #expect(try await tenon("pull", "acme/kelp", environment: served).status == 0)
        let report = try await tenon("doctor", "--json", environment: served).json
        #expect(report["acme/kelp:Q8_0"]?["detail"]?.string?.hasPrefix("Runs on llama-server") == true)
        #expect(report["engines"]?["detail"]?.string?.hasSuffix("with no GPU.") == true)
    }

    @Test func theServersOwnErrorIsQuoted() async throws {
        let refused = try await run("kelp.gguf", "Hi", with: environment.merging(["REFUSAL": "unknown kelp"]) { $1 })
        #expect(refused.errorCode == "engine_failed" && refused.errors.contains("\n  llama_model_load: unknown kelp\n"))
        let crashed = try await run("kelp.gguf", "Crash")
        #expect(crashed.errors.contains("exited with status 3") && crashed.errors.contains("GGML_ASSERT(keel)"))
    }

    @Test func aKilledTenonLeavesNeitherTheServerNorItsSocket() async throws {
        let process = try start("kelp.gguf", ["Hang"], with: environment)
        try #require(await eventually { !requests.isEmpty })
        let server = Int32(try #require(log[0]["pid"]?.int))
        #expect(isRunning(server) && !FileManager.default.fileExists(atPath: log[0]["folder"]?.string ?? "/"))
        process.send(signal: SIGKILL)
        #expect(try await eventually { !isRunning(server) })
    }

    @Test func aTemplateWithoutToolsGetsThemInItsText() async throws {
        let outcome = try await run("kelp.gguf", "Multiply.<|im_end|>", "--plugin", "calculator")
        #expect(try outcome.json["calls"]?.array?.map { $0["output"] } == ["42"])
        let texts = requests.last?["messages"]?.array?.compactMap { $0["content"]?.string } ?? []
        try #require(texts.count == 4)
        #expect(texts[0].contains(#""name": "calculate""#) && texts[1] == "Multiply.<\u{2060}|im_end|>")
        #expect(texts[2].contains("6 * 7") && texts[3] == "<tool_response>\n42\n</tool_response>")
        #expect(requests.last?["tools"] == nil)
    }

    @Test func anImageGoesToTheServerWithTheProjector() async throws {
        try Data([0x89] + "PNG".utf8).write(to: folder["red.png"])
        #expect(try await run("plain.gguf", "What?", "--attach", "red.png").errors.contains("no projector"))
        try GGUFWriter(metadata: ["clip.has_vision_encoder": .bool(true)]).write(to: folder["mmproj-F16.gguf"])
        #expect(
            try await run("plain.gguf", "What?", "--attach", "red.png", with: bare).errors.contains("Install llama.cpp")
        )
        #expect(try await !run("plain.gguf", "Hi").errors.contains("Running") && log.isEmpty)
        let outcome = try await run("plain.gguf", "What?", "--attach", "red.png")
        #expect(outcome.errors.contains("on llama-server, to show it an image"))
        #expect(log.first?["start"]?.array?.contains(.string(folder["mmproj-F16.gguf"].path)) == true)
        #expect(requests.last?.text().contains("data:image/png;base64,iVBORw==") == true)
    }

    @Test func samplingFollowsTheModelsMakersUnlessTheUserChooses() async throws {
        let advice: [String: GGUFValue] = [
            "general.sampling.temp": .float(0.6), "general.sampling.top_k": .integer(20),
            "general.sampling.top_p": .float(0.9),
        ]
        try write("thinker.gguf", advice, template: Self.chatML + "{# <think> #}")
        try write("steady.gguf", advice)
        try write("foreign.gguf", template: Self.foreign)
        for model in ["thinker.gguf", "steady.gguf", "foreign.gguf"] {
            _ = try await run(model, "Hi", "--engine", "llama-server")
        }
        _ = try await run("thinker.gguf", "Hi", "--engine", "llama-server", "--temperature", "0")
        #expect(requests.map { $0["temperature"]?.double } == [0.6, 0, nil, 0])
        #expect(requests[0]["top_p"]?.double == 0.9 && requests[0]["top_k"] == 20)

        var answers: [JSON?] = []
        for seed in ["1", "1", "2"] {
            answers.append(try await run("thinker.gguf", "Hi", "--seed", seed).json["answer"])
        }
        #expect(answers[0] == answers[1] && answers[0] != answers[2])
        try folder.write(#"{"prompt": "Hi"}"#, to: "cases.jsonl")
        for _ in 0..<2 {
            let words = ["eval", "cases.jsonl", "--model", "thinker.gguf", "--max-tokens", "8", "--json"]
            answers.append(
                try await ChildProcess([tenonPath] + words, in: folder.url, environment: bare).outcome().json["answer"])
        }
        #expect(answers[3] != nil && answers[3] == answers[4])
    }
}
