import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSDK
import TenonSupport
import TestSupport
import Testing

/// These run without the sandbox where they can, since the plugin must keep to its root by itself.
@Suite(.timeLimit(.minutes(5))) struct FilesTests {
    let scratch: ScratchFolder

    init() throws {
        scratch = try ScratchFolder()
        try scratch.write("\u{FEFF}Oban\r\n\r\nDoor code 4417\r\n", to: "root/notés 1.txt")
        try scratch.write("06:12", to: "root/tides/wick.txt")
        try scratch.write("code hidden", to: "root/.env")
        try scratch.write("code outside", to: "root-not/private.txt")
        let links = ["out": "../root-not", "env.txt": ".env", "dangling": "../root-not/new.txt", "tides/up": ".."]
        for (link, target) in links {
            try FileManager.default.createSymbolicLink(
                atPath: scratch["root/\(link)"].path, withDestinationPath: target)
        }
    }

    private func files(_ isolation: Plugin.Isolation = .unsandboxed, write: [String] = []) async throws -> Plugin {
        try await Plugin(
            "files",
            options: .init(
                isolation: isolation, permissions: .init(write: write), configuration: ["root": scratch["root"].path]))
    }

    @Test(arguments: [Plugin.Isolation.sandboxed, .unsandboxed])
    func listsReadsAndSearchesWhatIsInside(isolation: Plugin.Isolation) async throws {
        let files = try await files(isolation)
        #expect(try await files.output("list_files") == "notés 1.txt\ntides/")
        #expect(try await files.output("read_file", ["path": "notés 1.txt"]) == "Oban\n\nDoor code 4417")
        #expect(try await files.output("read_file", ["path": .string(scratch["root/tides/wick.txt"].path)]) == "06:12")
        #expect(
            try await files.output("search_files", ["query": "CODE"])
                == "[notés 1.txt:1]\nOban\n\nDoor code 4417")
        #expect(try await files.failure("read_file", ["path": "tides/leith.txt"])?.contains("tides/wick.txt") == true)
    }

    @Test(arguments: ["Wick.txt", "notes/wick.txt", "wick.md", "wick"])
    func aFileLikeAWrongPathIsNamedAndNotUsed(path: String) async throws {
        let files = try await files()
        #expect(
            try await files.failure("read_file", ["path": .string(path)])
                == "\(path) does not exist. Did you mean tides/wick.txt?")
        #expect(
            try await files.failure("append_file", ["path": .string(path), "text": "x"])
                == "\(path) does not exist. Did you mean tides/wick.txt? To create a new file, use write_file.")
        #expect(try await files.failure("read_file", ["path": "private.txt"])?.contains("Did you mean") == false)
    }

    @Test func theModelIsNotAdvisedToUseAToolThatIsWithheld() async throws {
        let (reading, writing) = try await (
            files(.sandboxed).instructions, files(.sandboxed, write: [scratch["root"].path]).instructions
        )
        #expect(reading.contains("query_csv") && !reading.contains("append_file") && writing.contains("append_file"))
        #expect(reading.contains("not permitted") && !writing.contains("not permitted"))
    }

    @Test func aLineThatFitsIsShownWholeWhateverTheColumn() async throws {
        try scratch.write("Cost\n154\n", to: "root/cost.txt")
        #expect(try await files().output("read_file", ["path": "cost.txt", "line": 2, "column": 2]) == "154")
    }

    @Test func appendingAndEditingKeepTheRestOfAFile() async throws {
        let file = try scratch.write("- rope\r\n- oar\r\n- oar lock", to: "root/list.txt")
        let files = try await files(.sandboxed, write: [scratch["root"].path])
        #expect(
            try await files.failure("append_file", ["path": "list.md", "text": "x"])?.contains("write_file") == true)
        try await files.output("append_file", ["path": "list.txt", "text": "- tar"])
        try await files.output("edit_file", ["path": "list.txt", "old": "- rope\n", "new": ""])
        try await files.output("edit_file", ["path": "list.txt", "old": "lock", "new": "pin"])
        #expect(
            try await files.failure("edit_file", ["path": "list.txt", "old": "oar", "new": ""])?.contains("2 times")
                == true)
        #expect(try Data(contentsOf: file) == Data("- oar\r\n- oar pin\r\n- tar\r\n".utf8))
    }

    @Test func nothingOutsideOrHiddenIsReached() async throws {
        let files = try await files()
        let paths = [
            "../root-not/private.txt", scratch["root-not/private.txt"].path, "out/private.txt", "dangling", ".env",
            "env.txt",
            "tides/up/../root-not/private.txt", "absent/../../root-not/private.txt",
        ]
        for path in paths.map(JSON.string) {
            for (tool, arguments) in [
                ("read_file", ["path": path]), ("write_file", ["path": path, "content": "x"] as JSON),
            ] {
                #expect(try await files.failure(tool, arguments)?.contains(/is outside|is hidden/) == true, "\(path)")
            }
        }
        #expect(scratch["root-not"].children.count == 1)
    }

    @Test func aLongFileIsReadInParts() async throws {
        let lines = (1...1500).map { "Line \($0)" }
        try scratch.write(lines.joined(separator: "\n"), to: "root/long.txt")
        let files = try await files()
        let first = try await files.output("read_file", ["path": "long.txt"]).split(separator: "\n")
        #expect(first.last == "[Cut. The file has 1500 lines; continue at line \(first.count).]")
        let second = try await files.output("read_file", ["path": "long.txt", "line": JSON(first.count)])
        #expect((first.dropLast() + second.split(separator: "\n")).map(String.init) == lines)
    }

    @Test func whatIsNotTextIsRefused() async throws {
        try scratch.write("\0\0", to: "root/image.png")
        mkfifo(scratch["root/pipe"].path, 0o600)
        let files = try await files()
        for (path, reason) in ["image.png": "not a text file", "pipe": "not an ordinary file", "tides": "a folder"] {
            #expect(try await files.failure("read_file", ["path": .string(path)])?.contains(reason) == true)
        }
    }

    @Test func writingIsOfferedOnlyWithAGrant() async throws {
        let arguments: JSON = ["path": "new/oban.txt", "content": "07:40"]
        let reader = try await files(.sandboxed)
        #expect(reader.tools.map(\.name) == ["list_files", "read_file", "search_files", "query_csv"])
        let error = await #expect(throws: TenonError.self) { try await reader.output("write_file", arguments) }
        #expect(error?.message.contains("--allow-write") == true)

        let writer = try await files(.sandboxed, write: [scratch["root"].path])
        #expect(
            writer.tools.filter(\.changesState).map(\.name) == [
                "write_file", "append_file", "edit_file", "revise_file",
            ])
        try await writer.output("write_file", arguments)
        #expect(try scratch["root/new"].children.map { try TextFile($0).text } == ["07:40"])
    }

    @Test func aReadOnlyFileIsNotReplaced() async throws {
        let file = try scratch.write("06:12", to: "root/kept.txt")
        try FileManager.default.setAttributes([.posixPermissions: 0o444], ofItemAtPath: file.path)
        let writer = try await files(.sandboxed, write: [scratch["root"].path])
        #expect(
            try await writer.failure("write_file", ["path": "kept.txt", "content": ""]) == "kept.txt is read-only.")
        #expect(try TextFile(file).text == "06:12")
    }

    @Test func aRootFromSomeoneElseNeedsAGrant() async throws {
        var options = Plugin.Options(configuration: ["root": scratch["root"].path])
        options.trustsConfiguration = false
        let error = await #expect(throws: TenonError.self) { try await Plugin("files", options: options) }
        #expect(error?.code == .permissionNeeded)
    }

}
