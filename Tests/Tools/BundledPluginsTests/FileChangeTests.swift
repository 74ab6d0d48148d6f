import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(5))) struct FileChangeTests {
    private func edit(_ old: String, _ new: String, in path: String = "a.txt", all: Bool? = nil) -> JSON {
        ["path": .string(path), "old": .string(old), "new": .string(new), "all": all.map(JSON.bool)]
    }

    @Test func anEditChangesExactlyTheBytesThatItNamesOrNone() async throws {
        let folder = try await WorkingFolder()
        var random = SeededGenerator(seed: 24)
        func pieces(_ counts: ClosedRange<Int>, ends: [String]) -> [String] {
            (0..<Int.random(in: counts, using: &random)).compactMap { _ in
                (["a", "b", " ", "-", "é", "*"] + ends).randomElement(using: &random)
            }
        }
        func shown(_ pieces: some Sequence<String>) -> [String] { pieces.map { $0 == "\r\n" ? "\n" : $0 } }
        var madeCount = 0
        for round in 0..<300 {
            let ends = [["\n"], ["\r\n"], ["\n", "\r\n"]][round % 3]
            let mark = round % 5 == 0 ? "\u{FEFF}" : ""
            let file = pieces(4...24, ends: ends) + [ends[0]]
            let start = Int.random(in: 0..<file.count, using: &random)
            let old = shown(
                round % 4 == 0
                    ? pieces(1...3, ends: ends)[...] : file[start...].prefix(.random(in: 1...5, using: &random)))
            let new = pieces(0...4, ends: ends.count == 1 ? ends : [])
            try folder.put((mark + file.joined()).utf8, at: "a.txt")

            let answer = try await folder.call("edit_file", edit(old.joined(), shown(new).joined()))
            let places = file.indices.filter { shown(file[$0...]).starts(with: old) }
            let isMade = places.count == 1 && old != shown(new)
            let expected = isMade ? Array(file[..<places[0]] + new + file[(places[0] + old.count)...]) : file
            #expect(try folder.bytes(of: "a.txt") == Array((mark + expected.joined()).utf8), "round \(round)")
            #expect(answer.hasPrefix("Error") != isMade, "round \(round): \(answer)")
            if isMade { madeCount += 1 }
        }
        #expect((100..<290).contains(madeCount))
    }

    @Test func aRefusedEditShowsTextThatWouldDo() async throws {
        let folder = try await WorkingFolder(["a.txt": "web:\n  port: 80\n\ndb:\n  port: 80\ncafe\u{301}\n"])
        let twice = try await folder.call("edit_file", edit("80", "81"))
        #expect(twice.contains("2 times") && twice.hasSuffix(#"For line 5: "db:\n  port: 80""#), "\(twice)")
        #expect(try await folder.call("edit_file", edit("80\ndb:", "")).hasSuffix(#"it has "  port: 80\n\ndb:""#))
        #expect(try await folder.call("edit_file", edit("80", "81", all: true)) == "Changed a.txt in 2 places.")
        try await folder.call("edit_file", edit("caf\u{E9}", "bar"))
        #expect(try folder.text(of: "a.txt") == "web:\n  port: 81\n\ndb:\n  port: 81\nbar\n")
    }

    @Test func everyToolKeepsTheEncodingTheMarkAndTheLineEnds() async throws {
        let folder = try await WorkingFolder(["a.txt": "\u{FEFF}rope\r\nsail\r\noar\nflag\r\n"])
        try await folder.call("edit_file", edit("rope\nsail", "cord\njib"))
        try await folder.call("append_file", ["path": "a.txt", "text": "tar"])
        try await folder.call("write_file", ["path": "a.txt", "content": "line\ncord\njib\noar\nflag\ntar\n"])
        #expect(try folder.bytes(of: "a.txt") == Array("\u{FEFF}line\r\ncord\r\njib\r\noar\nflag\r\ntar\r\n".utf8))
        try folder.put([0xFF, 0xFE, 0x61, 0, 0x0D, 0, 0x0A, 0], at: "a.txt")
        try await folder.call("append_file", ["path": "a.txt", "text": "é"])
        #expect(try folder.bytes(of: "a.txt").dropFirst(8) == [0xE9, 0, 0x0D, 0, 0x0A, 0])
    }

    @Test func aChangedFileIsTheSameFile() async throws {
        let folder = try await WorkingFolder(["a.txt": "before\n"])
        #expect(link(folder["a.txt"].path, folder["twin.txt"].path) == 0 && chmod(folder["a.txt"].path, 0o640) == 0)
        let log = open(folder["a.txt"].path, O_WRONLY | O_APPEND)
        defer { close(log) }
        try await folder.call("write_file", ["path": "a.txt", "content": "a\n"])
        try await folder.call("edit_file", edit("a", "b"))
        try await folder.call("append_file", ["path": "a.txt", "text": "c"])
        #expect(write(log, "d", 1) == 1)
        #expect(try folder.text(of: "a.txt") == "b\nc\nd" && folder.text(of: "twin.txt") == "b\nc\nd")
        #expect(
            try FileManager.default.attributesOfItem(atPath: folder["a.txt"].path)[.posixPermissions] as? Int == 0o640)
    }

    @Test func whatIsNotTextIsNeverReplaced() async throws {
        let folder = try await WorkingFolder([
            "bill.txt": pdf([[]]), "tides.db": "SQLite format 3\0", "a.png": "\u{89}PNG\0",
        ])
        try await folder.zip(["word/document.xml": "<a/>"], to: "a.docx")
        try folder.put([0x63, 0xE9], at: "latin.txt")
        for path in ["bill.txt", "tides.db", "a.png", "a.docx", "latin.txt", "new.xlsx"] {
            let before = try? folder.bytes(of: path)
            #expect(
                try await folder.call("write_file", ["path": .string(path), "content": "x"]).hasPrefix("Error"),
                "\(path)")
            #expect((try? folder.bytes(of: path)) == before)
        }
    }

    @Test func validJSONAndYAMLStayValid() async throws {
        let texts = [
            "a.json": "{\"a\": 1}\n", "a.yml": "a: 1\n", "a.jsonl": "{}\n", "lax.json": "{\"a\": 1, // b\n}",
            "torn.json": "{",
        ]
        let folder = try await WorkingFolder(texts)
        let faults = [
            ("a.json", "\"b\": 2", "valid JSON: line 2, column 1"), ("a.json", "// b", "valid JSON"),
            ("lax.json", "}", "valid JSON"),
            ("a.yml", "b: [", "valid YAML: line "), ("a.yml", "a: 2", "line 2: the key 'a' is there twice"),
            ("a.jsonl", "{", "valid JSON Lines: line 2"),
        ]
        for (path, text, fault) in faults {
            #expect(
                try await folder.call("append_file", ["path": .string(path), "text": .string(text)]).contains(fault))
            #expect(try folder.text(of: path) == texts[path])
        }
        for path in ["a.json", "a.yml", "lax.json"] {
            #expect(try await folder.call("edit_file", edit("1", "2", in: path)).hasPrefix("Changed"))
        }
        #expect(try await folder.call("append_file", ["path": "torn.json", "text": "\"a\""]).hasPrefix("Added"))
    }

    @Test func onlyTheHiddenPathsThatAreNamedCanBeUsed() async throws {
        let texts = [
            ".github/ci.yml": "a: 1", ".github/.key": "k", ".config/app/a": "a", ".config/other": "b", ".env": "c",
        ]
        let folder = try await WorkingFolder(texts, settings: ["unhide": ".github/, .config/app"])
        #expect(
            try await folder.call("list_files", [:])
                == ".config/\n.config/app/\n.config/app/a\n.github/\n.github/ci.yml")
        #expect(try await folder.call("edit_file", edit("1", "2", in: ".github/ci.yml")).hasPrefix("Changed"))
        for path in [".github/.key", ".config/other", ".env"] {
            #expect(
                try await folder.read(path).hasPrefix(
                    "Error: \(path) is hidden. The user can allow it with --config files.unhide="))
        }
    }

    /// The copies are as the first release with them stored them.
    @Test(arguments: [
        ("ab NEW lines", "ab old lines"), ("ab NEW Lines", "ab old lines"), ("ab NEW L", "ab NEW L"),
        ("ab own work", "ab own work"),
    ])
    func aWriteThatWasCutShortIsRolledBackAtTheNextStart(found: String, settled: String) async throws {
        let folder = try await WorkingFolder(["a.txt": found])
        let head: JSON = [
            "version": 1, "path": .string(folder["a.txt"].resolvingSymlinksInPath().path), "offset": 3, "old": 9,
            "new": 5,
        ]
        try folder.scratch.write(head.text() + "\nold linesNEW L", to: "data/unfinished/\(UUID())")
        _ = try await Plugin("files", options: folder.options)
        #expect(try folder.text(of: "a.txt") == settled)
        #expect(folder.scratch["data/unfinished"].children.isEmpty)
    }

    @Test func aWriteThatRunsOutOfRoomLeavesTheFileAsItWas() async throws {
        let text = String(repeating: "High water\n", count: 5_000) + "end\n"
        let folder = try await WorkingFolder(["a.txt": text])
        // A limit on a file's size fails a write half way, as a full disk does.
        let command =
            "trap '' XFSZ; ulimit -f 64; exec \"$0\" call files edit_file \"$1\" --allow-write . --yes --in-process"
        let arguments = edit("end", String(repeating: "Low water\n", count: 2_000)).text()
        let outcome = try await ChildProcess(
            ["bash", "-c", command, tenonPath, arguments], in: folder[""],
            environment: ["TENON_HOME": folder.scratch["home"].path]
        ).outcome()
        #expect(outcome.status == 1 && outcome.errors.contains("It is as it was."), "\(outcome.errors)")
        #expect(try folder.text(of: "a.txt") == text)
    }

    @Test func noneOf500ChangesThatArriveTogetherIsLost() async throws {
        var random = SeededGenerator(seed: 24)
        let isEdit = (0..<500).map { _ in Bool.random(using: &random) }
        let folder = try await WorkingFolder([
            "a.txt": isEdit.indices.filter { isEdit[$0] }.map { "berth \($0) is free\n" }.joined()
        ])
        func call(_ number: Int) -> (tool: String, arguments: JSON) {
            let line = "berth \(number) is taken"
            return isEdit[number]
                ? ("edit_file", edit("berth \(number) is free", line))
                : ("append_file", ["path": "a.txt", "text": .string(line)])
        }
        let order = isEdit.indices.shuffled(using: &random)
        // A server cancels its calls once its input ends, so that stays open for as long as this file exists.
        let hold = try folder.scratch.write("", to: "hold")
        let command = #"{ cat; while [ -e ../hold ]; do sleep 0.1; done; } | "$0" mcp --plugin files --allow-write ."#
        // Four servers, each with a home of its own and all of its calls at once, and this process.
        let servers = try (0..<4).map { server in
            let requests = order.dropFirst(100 * server).prefix(100).map { number -> JSON in
                let parameters: JSON = ["name": .string(call(number).tool), "arguments": call(number).arguments]
                return ["jsonrpc": "2.0", "id": JSON(number), "method": "tools/call", "params": parameters]
            }
            let hello: JSON = [
                "jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": ["protocolVersion": "2025-11-25"],
            ]
            return try ChildProcess(
                ["sh", "-c", command, tenonPath], in: folder[""],
                environment: ["TENON_HOME": folder.scratch["home\(server)"].path],
                input: ([hello] + requests).map { $0.text() + "\n" }.joined())
        }
        for (tool, arguments) in order.suffix(100).map(call) { try await folder.files.output(tool, arguments) }
        for server in servers { #expect(try await eventually { server.output.utf8.count { $0 == 0x0A } == 101 }) }
        try FileManager.default.removeItem(at: hold)
        for server in servers {
            let replies = try await server.outcome().output.split(separator: "\n").map { try JSON(parsing: String($0)) }
            #expect(replies.count { $0["result"]?["content"] != nil && $0["result"]?["isError"] != true } == 100)
        }
        #expect(
            try folder.text(of: "a.txt").split(separator: "\n").sorted()
                == isEdit.indices.map { "berth \($0) is taken" }.sorted())
    }
}
