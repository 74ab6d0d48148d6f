import Foundation
import ModelTestSupport
import PluginTestSupport
import Synchronization
import TenonJSON
import TenonLocal
import TenonPlugins
import TenonSDK
import TenonSupport
import TestSupport
import Testing

/// The real model under any name, which remembers what it was asked.
private final class WatchedModel: EmbeddingModel {
    private static let real = LocalEmbeddingModel()

    let name: String
    private let seen = Mutex<[String]>([])

    init(name: String = "watched") { self.name = name }

    func takeTexts() -> [String] { seen.withLock { exchange(&$0, with: []) } }

    func embed(_ texts: [String]) async throws -> Embeddings {
        seen.withLock { $0 += texts }
        return Embeddings(model: name, vectors: try await Self.real.embed(texts).vectors)
    }
}

extension Plugin {
    /// The result or, after "Error: ", the failure.
    @discardableResult
    fileprivate func search(_ query: String) async throws -> String {
        do { return try await output("search_files", ["query": .string(query)]) } catch let failure as ToolFailure {
            return "Error: \(failure.message)"
        }
    }
}

extension WorkingFolder {
    /// Another run of the plugin, with the same index.
    fileprivate func searcher(_ model: (any EmbeddingModel)? = nil, log: EventLog = EventLog())
        async throws -> Plugin
    {
        var options = options
        (options.embeddingModel, options.onEvent) = (model, log.record)
        return try await Plugin("files", options: options)
    }

    fileprivate var indexes: [URL] {
        let all = try? FileManager.default.contentsOfDirectory(
            at: scratch["data/search"], includingPropertiesForKeys: nil)
        return (all ?? []).filter { $0.pathExtension == "sqlite" }
    }
}

private let nothing = "Error: Nothing in the files is close to that."

private func filler(_ number: Int) -> String { String(repeating: "Swell \(number) came in from the west. ", count: 14) }

@Suite(.timeLimit(.minutes(5))) struct SearchByWordsTests {
    @Test func aPassageComesWholeWithItsPlaceAndHeading() async throws {
        let log =
            "\u{FEFF}# Log\r\n\r\n\(filler(1))\r\n\r\n## Stores\r\n\r\n\(filler(2))\r\n\r\n\(filler(3))Paraffin is aft.\r\n"
        let folder = try await WorkingFolder(["log.md": log, "door.txt": "Oban\n\nDoor code 4417\n"])
        #expect(
            try await folder.files.search("PARAFFIN") == "[log.md:9, under \"Stores\"]\n\(filler(3))Paraffin is aft.")
        #expect(try await folder.files.search("What is the door's code?") == "[door.txt:1]\nOban\n\nDoor code 4417")
    }

    @Test(arguments: [
        ("Meet at the cafe\u{301}.", "caf\u{E9}"), ("Meet at the caf\u{E9}.", "CAFE\u{301}"), ("Föhr", "fohr"),
        ("Моя лодка, мои\u{306}ка", "мо\u{439}ка"), ("渡轮早上九点出发。", "渡轮几点"), ("नौका सुबह निकलती है", "सुबह"),
        ("Keep watering it.", "watered"), ("Code QX-4402", "\"qx\" OR (4402*"),
    ])
    func aWordIsFoundHoweverItIsWritten(text: String, query: String) async throws {
        let folder = try await WorkingFolder(["a.txt": text, "b.txt": "Another matter."])
        #expect(try await folder.files.search(query) == "[a.txt:1]\n\(text)")
    }

    @Test func theOnlyLineWithBothWordsComesFirst() async throws {
        let lines = (0..<300).map { $0.isMultiple(of: 2) ? "Ferry number \($0) came in" : "Wick had rain on day \($0)" }
        let text = (lines[..<250] + ["Ferry to Wick at nine"] + lines[250...]).joined(separator: "\n")
        let folder = try await WorkingFolder(["log.txt": text])
        let result = try await folder.files.search("wick ferry")
        #expect(result.split(separator: "\n\n")[0].contains("Ferry to Wick"))
    }

    @Test func everyWordIsFoundOnItsLine() async throws {
        var random = SeededGenerator(seed: 1)
        let gaps = [
            " ", " ", " ", " ", ". ", "\n", "\n\n", "\n  ", "。", " é🌊 ", "\n# Title\n",
            String(repeating: "-", count: 1_100),
        ]
        for round in 0..<3 {
            let text = (0..<600).map { "w\($0)" + (gaps.prefix(4 + 4 * round).randomElement(using: &random) ?? "") }
                .joined()
            let folder = try await WorkingFolder(["a.md": text])
            for word in stride(from: round, to: 600, by: 37).map({ "w\($0)" }) {
                let match = try #require(
                    await folder.files.search(word).wholeMatch(of: /(?s)\[a.md:(\d+)[^\n]*\]\n(.*)/))
                let start = try #require(text.firstRange(of: match.2)).lowerBound
                #expect(match.2.contains(word) && match.2.utf8.count <= 1_000)
                #expect(Int(match.1) == 1 + text[..<start].count { $0 == "\n" })
            }
        }
    }

    @Test func aFileThatIsNamedComesFirst() async throws {
        let folder = try await WorkingFolder([
            "ferry.txt": "The ferry leaves at nine.", "my notes.md": "- [ ] Rope", "a/log.txt": "Fog",
            "b/log.txt": "Hail",
            "g.txt": "Sleet", "empty.txt": "", "leaves": "Oak",
        ])
        #expect(
            try await folder.files.search("Put when the ferry leaves in My Notes.md.").hasPrefix(
                "[my notes.md:1]\n- [ ] Rope"))
        #expect(try await folder.files.search("What is in b/log.txt?") == "[b/log.txt:1]\nHail")
        #expect(try await folder.files.search("Read empty.txt") == "[empty.txt: It is empty.]")
        #expect(try await folder.files.search("When the ferry leaves").hasPrefix("[ferry.txt:1]"))
    }

    @Test func whatIsLeftOutIsNamed() async throws {
        let folder = try await WorkingFolder(Dictionary(uniqueKeysWithValues: (1...6).map { ("\($0).txt", "Ferry") }))
        let result = try await folder.files.search("ferry")
        #expect(result.hasSuffix("[4.txt:1]\nFerry\n[More that is about as close is in 5.txt, 6.txt.]"))
        #expect(
            try await folder.files.search("ferry" + String(repeating: " ferry", count: 999)).hasSuffix(
                "of the query count.]"))
    }

    @Test func documentsAndTablesAreSearchedAndABadFileCostsOnlyItself() async throws {
        let rows = (1...200).map { "\($0),\($0 == 150 ? "Okafor" : "Guest \($0)")\n" }.joined()
        let folder = try await WorkingFolder([
            "lease.pdf": pdf([[(50, 700, "Mooring")], [(50, 700, "Notice is seven months")]]),
            "bad.docx": "PK\u{3}\u{4}",
            "guests.csv": "berth,name\n" + rows, "photo.png": "\0notice",
            "visit.html": "<h1>Visit</h1><p>Park <b>behind</b>",
        ])
        let gap = "\n[Unreadable, so not searched: bad.docx.]"
        #expect(try await folder.files.search("notice") == "[lease.pdf, page 2]\nNotice is seven months" + gap)
        #expect(try await folder.files.search("park") == "[visit.html:1]\n# Visit\nPark behind" + gap)
        let card = try await folder.files.search("Okafor")
        #expect(card.hasPrefix("[guests.csv]\nTable guests, 200 rows") && !card.contains("Okafor"))
        #expect(try await folder.files.search("Read bad.docx").hasPrefix("[bad.docx: bad.docx "))
        #expect(
            try await folder.files.search("zebra").hasPrefix(
                nothing + " Unreadable, so not searched: bad.docx, photo.png."))
    }

    @Test func aFileWhoseNameIsNotUTF8IsNotPassedOverInSilence() async throws {
        let folder = try await WorkingFolder()
        _ = try await folder.python(#"for name in b"caf\xe9.txt", b"caf\xe8.txt": open(name, "w").write("tide")"#)
        #expect(try await folder.files.search("tide").hasPrefix(nothing + " Unreadable, so not searched: caf"))
    }

    @Test func theIndexFollowsTheFilesAndIsBuiltAnewIfDamaged() async throws {
        let folder = try await WorkingFolder(["a.txt": "tide", ".env": "moon"])
        #expect(try await folder.files.search("tide") == "[a.txt:1]\ntide")
        try folder.put("wind".utf8, at: "a.txt")
        #expect(try await folder.files.search("tide moon").hasPrefix(nothing))
        try FileManager.default.moveItem(at: folder["a.txt"], to: folder["b.txt"])
        #expect(try await folder.files.search("wind") == "[b.txt:1]\nwind")
        try Data(repeating: 7, count: 9_000).write(to: #require(folder.indexes.first))
        #expect(try await folder.files.search("wind") == "[b.txt:1]\nwind")
        #expect(try Data(contentsOf: #require(folder.indexes.first)).starts(with: "SQLite".utf8))
    }

    @Test func indexesThatAreOldOrTooManyGo() async throws {
        let folder = try await WorkingFolder(["a.txt": "tide"])
        for days in Array(1...60) + [100] {
            let url = try folder.scratch.write("", to: "data/search/\(days).sqlite")
            try FileManager.default.setAttributes(
                [.modificationDate: Date.now - 86_400 * Double(days)], ofItemAtPath: url.path)
        }
        try await folder.files.search("tide")
        #expect(
            folder.indexes.compactMap { Int($0.deletingPathExtension().lastPathComponent) }.sorted() == Array(1...49))
    }

    @Test func theLackOfAModelIsMentionedOnce() async throws {
        let (folder, log) = (try await WorkingFolder(["a.txt": "tide"]), EventLog())
        let files = try await folder.searcher(log: log)
        #expect(
            try await [files.search("tide"), files.search("ebb")] == [
                "[a.txt:1]\ntide", nothing + " Only words were compared, so try others.",
            ])
        #expect(log.messages(.info).count { $0.contains("by words alone") } == 1)
    }
}

@Suite(.timeLimit(.minutes(10))) struct SearchByMeaningTests {
    static let notes = [
        "house.txt": "The bins go out on Thursday.\nThe Wi-Fi password is copper-heron.",
        "car.txt": "The tank holds 47 litres.\nThe tyres take 2.4 bar.",
        "soup.md": "# Lentil soup\nSimmer for 35 minutes.",
    ]

    init() async throws { _ = try await TestModel.embedding() }

    @Test func otherWordsAndOtherLanguagesFindAPassage() async throws {
        let folder = try await WorkingFolder(Self.notes)
        defer { extendLifetime(folder) }
        let files = try await folder.searcher(WatchedModel())
        #expect(
            try await files.search("How much petrol fits in my vehicle?")
                == "[car.txt:1]\n\(Self.notes["car.txt"] ?? "")")
        #expect(try await files.search("Wie lange muss die Linsensuppe kochen?").hasPrefix("[soup.md:1]"))
        #expect(try await files.search("Who wrote Frankenstein?") == nothing)
    }

    @Test func onlyWhatChangedIsEmbeddedAgainUnlessTheModelIsAnother() async throws {
        let folder = try await WorkingFolder(["log.txt": "\(filler(1))\n\n\(filler(2))"])
        let (model, other) = (WatchedModel(), WatchedModel(name: "other"))
        let files = try await folder.searcher(model)
        try await files.search("waves")
        #expect(model.takeTexts().contains("Swell 1 came in from the west."))
        try folder.put("\(filler(3))\n\n\(filler(1))".utf8, at: "log.txt")
        try await files.search("waves")
        #expect(Set(model.takeTexts()) == ["waves", "log", "Swell 3 came in from the west."])
        try await folder.searcher(other).search("waves")
        #expect(other.takeTexts().contains("Swell 1 came in from the west."))
    }

    @Test func aResultSaysWhatIsNotCoveredYet() async throws {
        let folder = try await WorkingFolder(Self.notes, settings: ["index_seconds": "0"])
        let result = try await folder.searcher(WatchedModel()).search("How much petrol fits?")
        #expect(result == nothing + " So far 100% of the text is searched only by its words.")
        #expect(try await folder.searcher(WatchedModel()).search("tyres").hasPrefix("[car.txt:1]"))
        let wrong = try await WorkingFolder(settings: ["index_seconds": "soon"])
        #expect(try await wrong.files.search("tyres").contains("files.index_seconds is 'soon'"))
    }

    @Test func processesShareAnIndexWhileTheFilesChange() async throws {
        let (folder, log) = (try await WorkingFolder(Self.notes), EventLog())
        try await withThrowingDiscardingTaskGroup { group in
            for worker in 0..<4 {
                let files = try await folder.searcher(WatchedModel(), log: log)
                group.addTask { [url = folder["\(worker).txt"]] in
                    for round in 0..<6 {
                        try Data("Berth w\(worker)r\(round)".utf8).write(to: url)
                        let result = try await files.search("w\(worker)r\(round)")
                        #expect(result.hasPrefix("[\(worker).txt:1]\nBerth w\(worker)r\(round)"), "\(result)")
                    }
                }
            }
        }
        #expect(log.messages(.warning) == [] && folder.indexes.count == 1)
    }
}
