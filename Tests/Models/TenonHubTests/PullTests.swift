import Foundation
import ModelTestSupport
import Synchronization
import TenonGGUF
import TenonHub
import TenonJSON
import TenonSupport
import TestSupport
import Testing

/// The repository `acme/tiny` on a loopback hub which, like the real one, redirects weights to another host.
struct Hub {
    static let commit = String(repeating: "c0", count: 20)

    let front: LoopbackServer
    let storage: LoopbackServer
    let sizes: [String: Int]

    /// The requests for the rest of a large file, as opposed to its header.
    var downloads: [LoopbackServer.Request] {
        storage.requests.filter {
            $0.headers["range"]?.hasSuffix("-\((sizes[String($0.path.dropFirst())] ?? 0) - 1)") == true
        }
    }

    /// `deliver` answers those requests.
    init(
        _ files: [String: [UInt8]], token: String? = nil,
        deliver: @escaping @Sendable (_ number: Int, ArraySlice<UInt8>, LoopbackServer.Response) -> Void = {
            $2.send(status: 206, body: $1)
        },
        intercept: @escaping @Sendable (LoopbackServer.Request) -> (status: Int, headers: [String: String])? = { _ in
            nil
        }
    ) throws {
        sizes = files.mapValues(\.count)
        let count = Atomic(0)
        storage = try LoopbackServer { request, response in
            let bounds = request.headers["range"]?.split { !$0.isNumber }.compactMap { Int($0) } ?? []
            let file = files[String(request.path.dropFirst())] ?? []
            let part = file[bounds[0]...bounds[1]]
            guard part.endIndex == file.count else { return response.send(status: 206, body: part) }
            deliver(count.add(1, ordering: .relaxed).oldValue, part, response)
        }
        front = try LoopbackServer { [elsewhere = storage.url] request, response in
            if let (status, headers) = intercept(request) {
                return response.send(status: status, headers: headers, body: [])
            }
            guard token == nil || request.headers["authorization"] == "Bearer \(token ?? "")" else {
                return response.send(
                    status: 401, headers: ["X-Error-Code": "GatedRepo", "WWW-Authenticate": "Bearer"], body: [])
            }
            if request.path.hasPrefix("/api/models/acme/tiny/revision/") {
                let listing: JSON = [
                    "sha": .string(Self.commit), "siblings": .array(files.keys.map { ["rfilename": .string($0)] }),
                ]
                return response.send(body: listing.text().utf8)
            }
            guard let path = request.path.wholeMatch(of: /\/acme\/tiny\/resolve\/\w+\/(.*)/)?.1,
                let bytes = files[String(path)]
            else { return response.send(status: 404, body: []) }
            var headers = ["X-Repo-Commit": Self.commit]
            guard path.hasSuffix(".safetensors") || path.hasSuffix(".gguf") else {
                headers["Content-Length"] = "\(bytes.count)"
                return response.send(headers: headers, body: request.method == "HEAD" ? [] : bytes)
            }
            headers["X-Linked-Etag"] = "\"\(SHA256.hexDigest(of: bytes))\""
            headers["X-Linked-Size"] = "\(bytes.count)"
            headers["Location"] = "\(elsewhere)/\(path)"
            response.send(status: 302, headers: headers, body: [])
        }
    }
}

@Suite struct PullTests {
    let folder: ScratchFolder
    let files = SampleCheckpoint().files

    init() throws { folder = try ScratchFolder() }

    func store(_ hub: Hub, _ environment: [String: String] = [:]) -> ModelStore {
        ModelStore(
            home: Home(root: folder["home"]),
            environment: environment.merging(["HF_ENDPOINT": "\(hub.front.url)"]) { $1 })
    }

    /// Every file in the store but its locks.
    var kept: [String] {
        ((try? FileManager.default.subpathsOfDirectory(atPath: folder["home/models"].path)) ?? [])
            .filter { !$0.hasSuffix(".lock") && !folder["home/models/\($0)"].isFolder }.sorted()
    }

    func gguf(_ metadata: [String: GGUFValue] = [:]) throws -> [UInt8] {
        try GGUFWriter(metadata: metadata).write(to: folder["made.gguf"])
        return Array(try Data(contentsOf: folder["made.gguf"]))
    }

    @Test func pullsOnceListsAndRemoves() async throws {
        let hub = try Hub(files)
        let store = store(hub)
        let stages = Mutex<Set<PullProgress.Stage>>([])
        #expect(try store.installedFile(for: "acme/tiny") == nil)
        async let rival = store.pull("acme/tiny", quantization: .q8Type0) { step in
            stages.withLock { _ = $0.insert(step.stage) }
        }
        let file = try await store.pull("acme/tiny:q8_0") { step in stages.withLock { _ = $0.insert(step.stage) } }
        #expect(try await rival == file && hub.downloads.count == 1)
        #expect(stages.withLock { $0.contains(.downloading) })
        #expect(kept == ["acme/tiny/tiny-Q8_0.gguf"] && store.entries.map(\.name) == ["acme/tiny:Q8_0"])

        hub.front.stop()
        #expect(try await store.pull("acme/tiny:Q8_0") == file && store.installedFile(for: "acme/tiny") == file)
        #expect(throws: TenonError.self) { try store.remove("acme/tiny:Q4_0") }
        #expect(throws: TenonError.self) { try store.remove(folder.write("mine", to: "own.gguf").path) }
        #expect(try store.remove("acme/tiny:Q8_0") == [file] && kept.isEmpty)
    }

    @Test func continuesAfterDroppedConnections() async throws {
        let hub = try Hub(files) { number, bytes, response in
            response.begin(status: 206, headers: ["Content-Length": "\(bytes.count)"])
            response.write(number < 2 ? bytes.prefix(20_000) : bytes)
        }
        _ = try await store(hub).pull("acme/tiny")
        #expect(hub.downloads.count == 3)
        #expect(hub.storage.requests.last?.headers["range"]?.hasPrefix("bytes=0-") == false)
    }

    @Test func aFailedPullInstallsNothingAndTheNextResumes() async throws {
        let failing = try Hub(files) { number, bytes, response in
            response.send(status: number == 0 ? 206 : 503, headers: ["Retry-After": "0"], body: bytes.prefix(9000))
        }
        let error = await #expect(throws: TenonError.self) { try await store(failing).pull("acme/tiny") }
        #expect(error?.code == .downloadFailed && error?.message.contains("503") == true)
        #expect(kept.allSatisfy { $0.hasPrefix(".unfinished/") })
        #expect(store(failing).unfinished.map(\.name) == ["acme/tiny"])

        let hub = try Hub(files)
        #expect(!kept.contains { $0.contains(".safetensors") })
        let resumed = try await Data(contentsOf: store(hub).pull("acme/tiny"))
        #expect(hub.downloads.first?.headers["range"]?.wholeMatch(of: /bytes=[1-8]\d{3}-\d+/) != nil)
        #expect(kept == ["acme/tiny/tiny-Q4_0.gguf"])
        _ = try store(hub).remove("acme/tiny")
        #expect(try await Data(contentsOf: store(hub).pull("acme/tiny")) == resumed)
    }

    @Test func startsOverOnAServerWithoutRanges() async throws {
        let whole = try #require(files["model.safetensors"])
        let hub = try Hub(files) { number, bytes, response in
            response.send(body: number == 0 ? bytes.prefix(9000) : whole[...])
        }
        #expect(try await store(hub).pull("acme/tiny").exists)
    }

    @Test func cancellationEndsAStalledDownload() async throws {
        let (stalls, stalled) = AsyncStream<Void>.makeStream()
        let hub = try Hub(files) { _, _, response in
            stalled.finish()
            response.stall()
        }
        let pull = Task { try await store(hub).pull("acme/tiny") }
        for await _ in stalls {}
        pull.cancel()
        await #expect(throws: CancellationError.self) { try await pull.value }
        #expect(store(hub).entries.isEmpty)
    }

    /// Foundation traps when a cancellation meets a redirect at the wrong moment.
    @Test func survivesCancellationAtAnyMoment() async throws {
        let hub = try Hub(["tiny-Q2_K.gguf": [1, 2, 3]])
        let store = store(hub)
        for round in 0..<150 {
            let pull = Task { try await store.pull("acme/tiny:Q2_K") }
            try await Task.sleep(for: .microseconds(100 * round))
            pull.cancel()
            await #expect(throws: (any Error).self) { try await pull.value }
        }
        #expect(store.entries.isEmpty)
        withExtendedLifetime(hub) {}
    }

    @Test func otherPullsSpareAnUnfinishedDownload() async throws {
        let plain = try gguf()
        let hub = try Hub(["tiny-Q2_K.gguf": plain, "tiny-Q6_K.gguf": plain])
        try folder.write("GGUF", to: "home/models/.unfinished/acme+tiny/\(Hub.commit)/tiny-Q6_K.gguf.partial")
        await #expect(throws: TenonError.self) { try await store(hub).pull("acme/tiny:Q6K") }
        _ = try await store(hub).pull("acme/tiny:Q2_K")
        #expect(store(hub).unfinished.map(\.bytes) == [4])
        _ = try await store(hub).pull("acme/tiny:Q6_K")
        #expect(hub.storage.requests.last?.headers["range"]?.hasPrefix("bytes=4-") == true)
        #expect(kept == ["acme/tiny/tiny-Q2_K.gguf", "acme/tiny/tiny-Q6_K.gguf"])
    }

    @Test func replacesATruncatedModel() async throws {
        let hub = try Hub(files)
        let file = try await store(hub).pull("acme/tiny")
        let whole = try Data(contentsOf: file)
        try whole.dropLast(99).write(to: file)
        #expect(try Data(contentsOf: await store(hub).pull("acme/tiny")) == whole)
        withExtendedLifetime(hub) {}
    }

    @Test func deletesADamagedDownload() async throws {
        let hub = try Hub(files) { _, bytes, response in response.send(status: 206, body: bytes.dropLast() + [0x55]) }
        let error = await #expect(throws: TenonError.self) { try await store(hub).pull("acme/tiny") }
        #expect(error?.message.contains("SHA-256") == true && !kept.contains { $0.contains(".safetensors") })
    }

    @Test func refusesAFileThatTheDiskCannotHold() async throws {
        let hub = try LoopbackServer { _, response in response.begin(headers: ["Content-Length": "\(1 << 44)"]) }
        let store = ModelStore(home: Home(root: folder["home"]), environment: ["HF_ENDPOINT": "\(hub.url)"])
        let error = await #expect(throws: TenonError.self) { try await store.pull("acme/tiny") }
        #expect(error?.message.contains("No space left") == true && store.entries.isEmpty)
    }

    @Test func theTokenOpensAGatedModelAndGoesNowhereElse() async throws {
        let hub = try Hub(files, token: "hf_sesame")
        let error = await #expect(throws: TenonError.self) { try await store(hub).pull("acme/tiny") }
        #expect(error?.code == .accessDenied && error?.message.contains("HF_TOKEN") == true)
        _ = try await store(hub, ["HF_TOKEN": "hf_sesame\n"]).pull("acme/tiny")
        #expect(Set(hub.storage.requests.map { $0.headers["authorization"] }) == [nil])
        try folder.write("hf_sesame\n", to: "hf/token")
        #expect(try await store(hub, ["HF_HOME": folder["hf"].path]).pull("hf.co/acme/tiny:Q8_0").exists)
    }

    @Test func offlineMeansNoRequest() async throws {
        let hub = try Hub(files)
        let error = await #expect(throws: TenonError.self) {
            try await store(hub, ["HF_HUB_OFFLINE": "1"]).pull("acme/tiny")
        }
        #expect(error?.message.contains("HF_HUB_OFFLINE") == true && hub.front.requests.isEmpty)
    }

    @Test func aStubConfigurationAndADraftHeadAreNoObstacle() async throws {
        let plain = try gguf()
        let hub = try Hub([
            "config.json": Array("{}".utf8), "mtp-tiny-UD-Q4_K_XL.gguf": plain, "tiny-UD-Q4_K_XL.gguf": plain,
        ])
        #expect(try await store(hub).pull("acme/tiny").lastPathComponent == "tiny-UD-Q4_K_XL.gguf")
        #expect(try await store(hub).pull("acme/tiny:UD-Q4_K_XL").exists)
    }

    @Test func choosesAmongReadyMadeFiles() async throws {
        let plain = try gguf()
        let shard = try gguf(["split.count": .integer(2)])
        let hub = try Hub([
            "tiny.Q4_K_M.gguf": plain, "tiny-IQ4_XS.gguf": plain, "mmproj-Q4_0.gguf": plain,
            "tiny-Q2_K.gguf": [1, 2, 3],
            "big/tiny-q6_k-00001-of-00002.gguf": shard, "big/tiny-q6_k-00002-of-00002.gguf": shard,
            "../../evil-Q5_0.gguf": plain,
        ])
        #expect(try await store(hub).pull("acme/tiny").lastPathComponent == "tiny.Q4_K_M.gguf")
        #expect(try await store(hub).pull("acme/tiny:Q6_K").lastPathComponent == "tiny-q6_k-00001-of-00002.gguf")
        for (tag, cause) in ["Q3_K": "IQ4_XS, Q2_K, Q4_K_M", "Q5_0": "outside its folder", "Q2_K": "not a GGUF file"] {
            let error = await #expect(throws: TenonError.self) { try await store(hub).pull("acme/tiny:\(tag)") }
            #expect(error?.message.contains(cause) == true)
        }
        #expect(kept.count == 4 && store(hub).entries.map(\.name) == ["acme/tiny:Q4_K_M", "acme/tiny:Q6_K"])
    }

    @Test(arguments: [true, false]) func reusesTheHuggingFaceCache(isOnline: Bool) async throws {
        let cache = "hf/hub/models--acme--tiny"
        try folder.write(files: files, into: "\(cache)/snapshots/\(Hub.commit)")
        try folder.write(Hub.commit, to: "\(cache)/refs/main")
        let hub = try Hub(files)
        if !isOnline { hub.front.stop() }
        _ = try await store(hub, ["HF_HOME": folder["hf"].path]).pull("acme/tiny")
        #expect(hub.storage.requests.isEmpty && kept == ["acme/tiny/tiny-Q4_0.gguf"])
        #expect(folder["\(cache)/snapshots/\(Hub.commit)"].children.count == files.count)
    }

    @Test(arguments: [
        ("smollm2-1.7", "Did you mean 'smollm2-1.7b'?"), ("gone/model.gguf", "no model at"), ("../gone", "no model at"),
        ("acme/other", "has no model acme/other"), ("acme/tiny:Q4_K_M", "Q4_0 or Q8_0"), ("", "No model is called"),
    ])
    func explainsAWrongName(name: String, cause: String) async throws {
        let hub = try Hub(files)
        let error = await #expect(throws: TenonError.self) { try await store(hub).pull(name) }
        #expect(error?.code == .modelNotFound && error?.message.contains(cause) == true, "\(error?.message ?? "")")
        withExtendedLifetime(hub) {}
    }
}
