import Foundation
import ModelTestSupport
import TenonGGUF
import TenonJSON
import TenonSupport
import TestSupport
import Testing

@Suite struct ModelCommandTests {
    let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    @Test func pullsListsAndRemoves() async throws {
        let weights = try Data(contentsOf: RandomModel().write(to: folder["made.gguf"]).url)
        let hub = try LoopbackServer { request, response in
            if request.path.hasPrefix("/api/") {
                return response.send(body: #"{"siblings": [{"rfilename": "tiny-Q8_0.gguf"}]}"#.utf8)
            }
            guard request.path.hasSuffix(".gguf") else { return response.send(status: 404, body: []) }
            response.send(
                headers: ["Content-Length": "\(weights.count)"], body: request.method == "GET" ? weights : Data())
        }
        let environment = ["TENON_HOME": folder["home"].path, "HF_ENDPOINT": "\(hub.url)"]
        let path = folder["home/models/acme/tiny/tiny-Q8_0.gguf"].path
        #expect(try await tenon("pull", "acme/tiny", environment: environment).output == path + "\n")
        hub.stop()
        let listed = try await tenon("models", "--json", environment: environment).json
        #expect(listed == [["name": "acme/tiny:Q8_0", "bytes": JSON(weights.count), "path": .string(path)]])

        let speeds = try await tenon(
            "bench", "engine", "--model", "acme/tiny", "--runs", "1", "--json", environment: environment
        ).json
        #expect(speeds["prompt_tokens_per_s"]?.double ?? 0 > 0 && speeds["generated_tokens_per_s"]?.double ?? 0 > 0)

        #expect(try await tenon("models", "remove", "acme/tiny", environment: environment).status == 0)
        #expect(try await tenon("models", "--json", environment: environment).json == [])
        let offline = try await tenon("pull", "acme/tiny", "--json", environment: environment)
        #expect(try offline.status == 1 && offline.json["error"]?["code"] == "download_failed")
    }

    @Test func aPullOfTheDefaultModelMakesTheFirstQuestionAWarmOne() async throws {
        let model = try await TestModel.small().path
        let environment = ["TENON_HOME": folder["home"].path, "TENON_MODEL": model]
        func prefixCount() -> Int { folder["home/cache/prefixes"].children.count }
        #expect(try await tenon("pull", model, "--no-warm-up", environment: environment).status == 0)
        #expect(prefixCount() == 0)
        #expect(try await tenon("pull", model, environment: environment).output == model + "\n")
        #expect(prefixCount() > 0)
        let words = ["run", "Hi", "--plugin", "files", "--plugin", "calculator", "--max-tokens", "1", "--json"]
        let run = try await ChildProcess([tenonPath] + words, in: folder.url, environment: environment).outcome()
        #expect(try run.json["usage"]?["cached_tokens"]?.int ?? 0 > 200)
    }

    @Test func anInstallReadsThePluginsToolsAndStandsIfThatFails() async throws {
        try await tenon("new", "greeter", "--language", "c", in: folder.url)
        func install(model: URL, home: String) async throws -> Int {
            let environment = ["TENON_HOME": folder[home].path, "TENON_MODEL": model.path]
            let outcome = try await tenon("plugins", "install", folder["greeter"].path, environment: environment)
            #expect(outcome.status == 0)
            return folder["\(home)/cache/prefixes"].children.count
        }
        #expect(try await install(model: TestModel.small(), home: "sound") > 0)
        try Data("GGUF".utf8).write(to: folder["cut.gguf"])
        #expect(try await install(model: folder["cut.gguf"], home: "broken") == 0)
    }

    @Test func anInterruptedPullInstallsNothing() async throws {
        let (stalls, stalled) = AsyncStream<Void>.makeStream()
        let hub = try LoopbackServer { request, response in
            response.begin(headers: ["Content-Length": "1000"])
            guard request.method == "GET" else { return }
            stalled.finish()
            response.stall()
        }
        let environment = ["TENON_HOME": folder.url.path, "HF_ENDPOINT": "\(hub.url)"]
        let pull = try ChildProcess([tenonPath, "pull", "acme/tiny"], environment: environment)
        for await _ in stalls {}
        pull.send(signal: SIGINT)
        #expect(await pull.outcome().status == 130)
        #expect(try await tenon("models", "--json", environment: environment).json == [])
        withExtendedLifetime(hub) {}
    }

    @Test(arguments: [("gone.gguf", "no model at"), ("cut.gguf", "truncated"), ("text.gguf", "not a GGUF file")])
    func namesABadModel(name: String, cause: String) async throws {
        try Data(contentsOf: RandomModel().write(to: folder["whole.gguf"]).url).dropLast(99).write(
            to: folder["cut.gguf"])
        try folder.write("<html>", to: "text.gguf")
        let outcome = try await tenon("bench", "engine", "--model", name, in: folder.url)
        #expect(outcome.status == 1 && outcome.errors.contains(name) && outcome.errors.contains(cause))
    }
}
