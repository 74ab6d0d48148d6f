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
                == "notés 1.txt:3: Door code 4417\n[All of notés 1.txt:]\nOban\n\nDoor code 4417")
        #expect(try await files.failure("read_file", ["path": "tides/leith.txt"])?.contains("tides/wick.txt") == true)
        #expect(try await files.failure("read_file", ["path": "tides/oban.txt"])?.contains("notés 1.txt") == true)
    }

    @Test(arguments: ["Wick.txt", "notes/wick.txt", "wick.md", "wick"])
    func theOnlyFileLikeAWrongPathIsReadButNeverChanged(path: String) async throws {
        let files = try await files()
        let text = try await files.output("read_file", ["path": "tides/wick.txt"])
        #expect(
            try await files.output("read_file", ["path": .string(path)])
                == "[There is no \(path). This is from tides/wick.txt.]\n\(text)")
        #expect(
            try await files.failure("append_file", ["path": .string(path), "text": "x"])
                == "\(path) does not exist. Did you mean tides/wick.txt? To create a new file, use write_file.")
        #expect(try await files.failure("read_file", ["path": "private.txt"])?.contains("Did you mean") == false)
    }

    @Test(arguments: [
        ("door code", "notés 1.txt:3: Door code 4417\n"),
        ("codes for oban", "notés 1.txt:1: Oban\nnotés 1.txt:3: Door code 4417"),
        ("door number", "[No file has all of the words. These have some.]\nnotés 1.txt:3:"),
        ("lima", "No file contains 'lima'.\n[The files are notés 1.txt, tides/wick.txt]"),
    ])
    func aSearchStartsWithItsBestMatch(query: String, start: String) async throws {
        #expect(try await files().output("search_files", ["query": .string(query)]).hasPrefix(start))
    }

    @Test func aSearchCountsWhatItLeavesOut() async throws {
        try scratch.write(String(repeating: "ferry\n", count: 70), to: "root/log.txt")
        try scratch.write("\0ferry", to: "root/image.png")
        let output = try await files().output("search_files", ["query": "ferry"])
        #expect(output.contains("[50 of 70 matches are shown") && output.hasSuffix("not searched: image.png]"))
    }

    @Test(arguments: [
        "Item,Net cost\nRope,\"1,200.50\"\nOar,3\n", "\u{FEFF}Item;Net cost\r\n\r\nRope;1.200,50 €\r\nOar;3\r\n",
        "Stores for May\n\nItem\tNet cost\nRope\t$1200.5\nOar\t3",
        "Item, Net cost\n\"Rope,\n\"\"long\"\"\", 1200.5\nOar, 3",
    ])
    func aSheetIsReadAsItWasSaved(text: String) async throws {
        try scratch.write(text, to: "root/stores.csv")
        let arguments: JSON = ["path": "stores.csv", "sql": "SELECT sum(net_cost) AS total FROM stores"]
        #expect(try await files(.sandboxed).output("query_csv", arguments).hasPrefix("total\n1203.5"))
    }

    @Test(arguments: [
        "```csv\nItem,Bought,Cost\nRope,2026-01-31,12\nOar,2026-02-03,3\n```\n",
        "Item,Bought,Cost\n,,EUR\nRope,2026-01-31,12\nOar,2026-02-03,3\n",
        "Details,,Values\nItem,Bought,Cost\nRope,2026-01-31,12\nOar,2026-02-03,3\n",
        ",Item,Bought,Cost\n0,Rope,2026-01-31,１２\n1,Oar,2026-02-03,3\n",
        "Item,Bought,Cost\nRope,31 Jan 2026,12\nOar,3 Feb 2026,3\n",
        "Item;Bought;Cost\nRope;January 31st, 2026;12\nOar;February 3rd, 2026;3\n",
        "Item,Bought,Cost\nRope,31.01.2026,12\nOar,03.02.2026,3\n",
        "Item,Bought,Cost\nRope,1/31/2026,12\nOar,2/3/2026,3\n",
        "Item,Bought,Cost\nRope,2026/1/31,12\nOar,2026/2/3,3\n",
    ])
    func onlyASheetsDataIsCounted(text: String) async throws {
        try scratch.write(text, to: "root/stores.csv")
        let arguments: JSON = ["path": "stores.csv", "sql": "SELECT count(*), max(bought), sum(cost) FROM csv"]
        #expect(try await files().output("query_csv", arguments).split(separator: "\n")[1] == "2 | 2026-02-03 | 15")
    }

    @Test(arguments: [
        ("Count;Cost\n1.300;46,50\n12;7,10\n", "1312"), ("Count;Cost\n1.25;46,50\n12;7,10\n", "13.25"),
        ("Count;Cost\n1.300;46\n12;7\n", "13.3\n[Under Count, the point in 1.300 was taken for a decimal point.]"),
    ])
    func aPointBeforeThreeDigitsIsReadAsTheOtherColumnsSuggest(text: String, sum: String) async throws {
        try scratch.write(text, to: "root/stores.csv")
        let arguments: JSON = ["path": "stores.csv", "sql": "SELECT sum(count) AS n FROM csv"]
        #expect(try await files().output("query_csv", arguments) == "n\n\(sum)")
    }

    @Test func theModelIsNotAdvisedToUseAToolThatIsWithheld() async throws {
        let (reading, writing) = try await (
            files(.sandboxed).instructions, files(.sandboxed, write: [scratch["root"].path]).instructions
        )
        #expect(reading.contains("query_csv") && !reading.contains("append_file") && writing.contains("append_file"))
        #expect(reading.contains("not permitted") && !writing.contains("not permitted"))
    }

    @Test func anEditMayMiscopyTheBlankLinesAroundItsChange() async throws {
        try scratch.write("# Oban\n\nHigh: 6\nLow: 12\n", to: "root/oban.md")
        let files = try await files(write: [scratch["root"].path])
        try await files.output(
            "edit_file", ["path": "oban.md", "old": "# Oban\nHigh: 6\nLow: 12", "new": "# Oban\nHigh: 7\nLow: 12"])
        #expect(try await files.output("read_file", ["path": "oban.md"]) == "# Oban\n\nHigh: 7\nLow: 12")
    }

    @Test func anEditThatWouldLeaveAPassageTwiceIsRefused() async throws {
        let text = "# Oban\n\nHigh: 6\nMoorings: twelve, all free\n"
        let file = try scratch.write(text, to: "root/oban.md")
        let files = try await files(write: [scratch["root"].path])
        let edit: JSON = ["path": "oban.md", "old": "# Oban", "new": "# Oban\nHigh: 7\nMoorings: twelve, all free"]
        #expect(try await files.failure("edit_file", edit)?.contains("twice: Moorings") == true)
        #expect(try TextFile(file).text == text)
    }

    @Test func aSheetMayBeCalledTable() async throws {
        try scratch.write("Cost\n12\n3\n", to: "root/stores.csv")
        #expect(
            try await files().output("query_csv", ["path": "stores.csv", "sql": "SELECT sum(cost) AS n FROM table"])
                == "n\n15")
    }

    @Test func aLineThatFitsIsShownWholeWhateverTheColumn() async throws {
        try scratch.write("Cost\n154\n", to: "root/cost.txt")
        #expect(try await files().output("read_file", ["path": "cost.txt", "line": 2, "column": 2]) == "154")
    }

    @Test(arguments: [("01/02/2026", "03/01/2026"), ("1 février 2026", "3 janvier 2026"), ("1-Feb-26", "3-Jan-26")])
    func datesThatCannotBeReadForCertainGetAWarning(first: String, second: String) async throws {
        try scratch.write("Item,Bought\nRope,\(first)\nOar,\(second)\n", to: "root/stores.csv")
        let output = try await files().output("query_csv", ["path": "stores.csv", "sql": "SELECT bought FROM csv"])
        #expect(output.hasPrefix("Bought\n\(first)\n\(second)\n") && output.contains("do not sort"))
    }

    @Test func appendingAndEditingKeepTheRestOfAFile() async throws {
        let file = try scratch.write("- rope\r\n- oar\r\n- oar lock", to: "root/list.txt")
        let files = try await files(.sandboxed, write: [scratch["root"].path])
        #expect(
            try await files.failure("append_file", ["path": "list.md", "text": "x"])?.contains("write_file") == true)
        try await files.output("append_file", ["path": "list.txt", "text": "- tar"])
        try await files.output("edit_file", ["path": "list.txt", "old": "rope", "new": ""])
        try await files.output("edit_file", ["path": "list.txt", "old": "lock", "new": "pin"])
        try await files.output("edit_file", ["path": "list.txt", "old": " - tar", "new": "- tar"])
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
        #expect(writer.tools.filter(\.changesState).map(\.name) == ["write_file", "append_file", "edit_file"])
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

    @Test func aSheetGoesByAnyNameAndANoteIsNoSheet() async throws {
        try scratch.write("item,cost\nRope,4\n", to: "root/stores.csv")
        let files = try await files()
        #expect(
            try await files.output("query_csv", ["path": "stores.csv", "sql": "SELECT cost FROM rows"]) == "cost\n4")
        #expect(
            try await files.failure("query_csv", ["path": "notés 1.txt", "sql": "SELECT code FROM csv"])
                == "notés 1.txt is not a table. Read it with read_file.")
    }
}
