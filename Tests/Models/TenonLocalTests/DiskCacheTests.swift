import Foundation
import TenonEngine
import TenonSession
import TenonSupport
import TestSupport
import Testing

@testable import TenonLocal

struct DiskCacheTests {
    private let home: ScratchFolder
    private let cache: DiskCache

    init() throws {
        home = try ScratchFolder()
        cache = DiskCache(home: Home(root: home.url))
    }

    /// Asks a new engine, as a new process would, and returns how many tokens it did not have to read.
    @discardableResult
    private func cachedTokens(family: String = "hermes", identity: String = "script", usesDisk: Bool = true)
        async throws -> Int
    {
        let engine = try ScriptedEngine(family) { $0.contains("Be brief") ? "Yes." : "No." }
        engine.modelIdentity = identity
        let model = try engine.model { ($0.usesDiskCache, $0.home) = (usesDisk, home.url) }
        let response = try await LanguageModelSession(model: model, tools: [Tide()], instructions: "Be brief.")
            .respond(to: "My SECRET?")
        #expect(response.content == "Yes.")
        await DiskCache.finishWriting()
        return response.usage.input.cachedTokenCount
    }

    @Test(arguments: ["hermes", "llama", "plain", "smollm"])
    func toolsAreRestoredAndTheConversationIsNeverStored(family: String) async throws {
        try await cachedTokens(family: family)
        #expect(try await cachedTokens(family: family) > 120)
        let vocabulary = ToyTokenizer(template: try template(family)).vocabulary
        for entry in cache.entries {
            let tokens = try Data(contentsOf: entry.url).dropFirst(16).withUnsafeBytes {
                Array($0.bindMemory(to: Token.self))
            }
            #expect(!vocabulary.text(of: tokens).contains("My"))
        }
    }

    @Test func itIsOptInPrivateAndKeyedByModel() async throws {
        try await cachedTokens(usesDisk: false)
        #expect(home.names.isEmpty)
        try await cachedTokens()
        let modes = try ([cache.folder] + cache.entries.map(\.url)).map {
            try FileManager.default.attributesOfItem(atPath: $0.path)[.posixPermissions] as? Int
        }
        #expect(modes == [0o700, 0o600])
        #expect(try await cachedTokens(identity: "another") == 0)
    }

    @Test(arguments: [0, 7, 12, 100, -1, -40])
    func aDamagedFileIsAMissAndIsReplaced(place: Int) async throws {
        try await cachedTokens()
        let url = try #require(cache.entries.first).url
        var bytes = try Data(contentsOf: url)
        if place < 0 { bytes.removeLast(-place) } else { bytes[place] ^= 1 }
        try bytes.write(to: url)
        #expect(try await cachedTokens() == 0)
        #expect(try await cachedTokens() > 0)
    }

    @Test func toolsThatOneRequestAloneBringsAreSoonNoLongerStored() async throws {
        let engine = try ScriptedEngine("hermes") { $0.contains("NOTED") ? "Yes." : #"<tool_call>"# }
        let model = try engine.model { ($0.usesDiskCache, $0.home) = (true, home.url) }
        for number in 1...8 {
            let request = LanguageModelSession(
                model: model, tools: [Stub()], instructions: "Be brief, guest \(number).")
            _ = try await request.respond(to: "Note it.", options: .init(maximumResponseTokens: 3))
        }
        await DiskCache.finishWriting()
        #expect(cache.entries.count == 6)
    }

    @Test func aFolderThatCannotBeWrittenOnlyCostsTime() async throws {
        try home.write("in the way", to: "cache")
        #expect(try await cachedTokens() == 0)
    }

    @Test func theLeastRecentlyUsedGoFirstAndClearingTakesWhatAKilledWriterLeft() async throws {
        let small = DiskCache(home: Home(root: home.url), limit: 2100)
        for name in ["a", "b", "c"] {
            try small.write(Data(count: 1000), under: .init(digest: name))
            try await Task.sleep(for: .milliseconds(20))
            #expect(small.contains(.init(digest: "a")))
        }
        #expect(Set(small.entries.map(\.url.lastPathComponent)) == ["a.kv", "c.kv"])
        try home.write("half", to: "cache/prefixes/.1.partial")
        #expect(try small.clear().count == 2)
        #expect(try FileManager.default.contentsOfDirectory(atPath: small.folder.path).isEmpty)
    }

    @Test func concurrentWritersNeverShowAReaderHalfAFile() async throws {
        let cache = cache
        let key = DiskCache.Key(digest: "same")
        try await withThrowingTaskGroup { group in
            for byte in UInt8(1)...8 {
                group.addTask {
                    try cache.write(Data(repeating: byte, count: 50_000), under: key)
                    #expect(cache.read(key) { $0.count == 50_000 && $0.first == $0.last })
                }
            }
            try await group.waitForAll()
        }
    }

    @Test func theFirstFormatStillReads() throws {
        try File.createFolder(cache.folder)
        try FileManager.default.copyItem(
            at: Repository.fixture("prefix-1.kv"), to: cache.folder.appending(path: "fixture.kv"))
        #expect(cache.read(.init(digest: "fixture")) { $0.elementsEqual("an engine's state".utf8) })
    }
}
