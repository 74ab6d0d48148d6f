import Foundation
import TenonGGUF
import TenonHub
import TenonSupport
import TestSupport
import Testing

/// Repositories of GGUF files, and a hub that has its bad moments.
extension PullTests {
    @Test(arguments: [408, 429, 500, 502, 503, 504]) func aPassingErrorIsRetriedOnEveryRequest(status: Int) async throws
    {
        let hub = try Hub(
            ["m-Q4_0.gguf": gguf()], intercept: { $0.number.isMultiple(of: 2) ? (status, ["Retry-After": "0"]) : nil })
        #expect(try await store(hub).pull("acme/tiny").exists)
    }

    @Test func waitsOutARateLimitAndSaysSo() async throws {
        let hub = try Hub(["m-Q4_0.gguf": gguf()], intercept: { _ in (429, ["RateLimit": #""resolvers";r=0;t=240"#]) })
        let (lines, sink) = AsyncStream<String>.makeStream()
        let pull = Task { [store = store(hub)] in
            defer { sink.finish() }
            _ = try await store.pull("acme/tiny") { sink.yield($0.description) }
        }
        #expect(await lines.first { _ in true }?.contains("in 240 s") == true && hub.front.requests.count == 1)
        pull.cancel()
    }

    @Test func anExpiredTokenStopsOnlyAGatedModel() async throws {
        try folder.write("hf_expired", to: "hf/token")
        let (files, environment) = (["m-Q4_0.gguf": try gguf()], ["HF_HOME": folder["hf"].path])
        let gated = try Hub(files, token: "hf_sesame")
        let error = await #expect(throws: TenonError.self) { try await store(gated, environment).pull("acme/tiny") }
        #expect(error?.message.contains("refused the token of `hf auth login`") == true)
        let open = try Hub(files, intercept: { $0.headers["authorization"] == nil ? nil : (401, [:]) })
        #expect(try await store(open, environment).pull("acme/tiny").exists)
        withExtendedLifetime((gated, open)) {}
    }

    @Test(arguments: [
        ("https://huggingface.co/acme/tiny/blob/main/m-Q8_0.gguf", "m-Q8_0.gguf"),
        ("hf.co/acme/tiny/resolve/v2/m-Q8_0.gguf?download=true", "m-Q8_0.gguf"),
        ("hf://acme/tiny/m-Q8_0.gguf", "m-Q8_0.gguf"),
        ("https://huggingface.co/acme/tiny/blob/main/big/m-F16-00002-of-00002.gguf", "m-F16-00001-of-00002.gguf"),
        ("https://huggingface.co/acme/tiny/tree/main", "m-Q4_0.gguf"),
        ("https://huggingface.co/acme/tiny/", "m-Q4_0.gguf"),
    ])
    func takesAnAddressFromABrowser(address: String, name: String) async throws {
        let (plain, shard) = try (gguf(), gguf(["split.count": .integer(2)]))
        let hub = try Hub([
            "m-Q4_0.gguf": plain, "m-Q8_0.gguf": plain, "big/m-F16-00001-of-00002.gguf": shard,
            "big/m-F16-00002-of-00002.gguf": shard,
        ])
        #expect(try await store(hub).pull(address).lastPathComponent == name)
        #expect(try store(hub).installedFile(for: address)?.lastPathComponent == name)
    }

    @Test func findsACachedFileOfAnotherCommit() async throws {
        let bytes = try gguf()
        let blob = "hf/hub/models--acme--tiny/blobs/\(SHA256.hexDigest(of: bytes))"
        try Data(bytes).write(to: folder.write("", to: blob))
        let hub = try Hub(["m-Q4_0.gguf": bytes])
        _ = try await store(hub, ["HF_HOME": folder["hf"].path]).pull("acme/tiny")
        #expect(hub.storage.requests.isEmpty && kept == ["acme/tiny/m-Q4_0.gguf"] && folder[blob].exists)
    }

    @Test func aLongHeaderIsJudgedBeforeTheDownload() async throws {
        let header = try gguf([
            "general.architecture": .string("kelp"), "notes": .string(String(repeating: "n", count: 9 << 20)),
        ])
        let hub = try Hub(["m-Q4_0.gguf": header + repeatElement(0, count: 9 << 20)])
        let error = await #expect(throws: TenonError.self) {
            try await store(hub).pull("acme/tiny", admit: { throw $0.unsupported($0.architecture) })
        }
        #expect(error?.message.hasPrefix("m-Q4_0.gguf of acme/tiny uses kelp") == true)
        #expect(hub.downloads.isEmpty && kept.isEmpty)
    }

    @Test func aProjectorAndSettingsComeAndGoWithTheirModel() async throws {
        let projector = try gguf(["clip.has_vision_encoder": .bool(true)])
        let hub = try Hub([
            "eye-Q4_0.gguf": gguf(), "mmproj-eye-Q8_0.gguf": projector, "mmproj-eye-f16.gguf": projector,
            "generation_config.json": Array(#"{"do_sample": true, "temperature": 0.7, "top_k": 20}"#.utf8),
        ])
        let file = try await GGUFFile(store(hub).pull("acme/tiny"))
        #expect(file.projector?.lastPathComponent == "mmproj-eye-f16.gguf" && kept.count == 3)
        #expect(RecommendedSampling(file) == RecommendedSampling(temperature: 0.7, topK: 20))
        #expect(try store(hub).remove("acme/tiny:Q4_0").count == 3 && kept.isEmpty)
    }

    @Test func anotherModelsProjectorIsNotTaken() throws {
        func write(_ name: String, _ metadata: [String: GGUFValue]) throws -> GGUFFile {
            try GGUFWriter(metadata: metadata).write(to: folder[name])
            return try GGUFFile(folder[name])
        }
        let models = try [("eye", 64), ("ear", 64), ("nose", 32)].map { name, width in
            try write(
                "\(name)-Q4_0.gguf", ["general.architecture": .string("a"), "a.embedding_length": .integer(width)])
        }
        for (name, width) in ["eye.mmproj-F16.gguf": 64, "mmproj-model-f16.gguf": 32] {
            _ = try write(
                name, ["clip.has_vision_encoder": .bool(true), "clip.vision.projection_dim": .integer(width)])
        }
        #expect(models.map(\.projector?.lastPathComponent) == ["eye.mmproj-F16.gguf", nil, "mmproj-model-f16.gguf"])
    }

    @Test func conversionKeepsTheRecommendedSampling() async throws {
        let settings = Array(#"{"do_sample": true, "temperature": 0.6, "top_p": 0.95}"#.utf8)
        let hub = try Hub(files.merging(["generation_config.json": settings]) { $1 })
        let file = try await GGUFFile(store(hub).pull("acme/tiny"))
        #expect(RecommendedSampling(file) == RecommendedSampling(temperature: 0.6, topP: 0.95) && kept.count == 1)
    }
}
