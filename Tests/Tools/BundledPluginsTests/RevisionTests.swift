import Foundation
import Synchronization
import TenonJSON
import TenonPlugins
import TenonSDK
import TestSupport
import Testing

/// Plays the session around a call: its model, its approved plan, and its journal.
private final class Surroundings: Sendable {
    let prompts = Mutex<[String]>([])
    let records = Mutex<[JSON]>([])
    private let identity = ToolEnvironment.SessionIdentity()
    private let folder: WorkingFolder
    private let model: @Sendable (String) throws -> String

    init(_ folder: WorkingFolder, model: @escaping @Sendable (String) throws -> String = { $0 }) {
        self.folder = folder
        self.model = model
    }

    @discardableResult
    func call(_ tool: String, _ arguments: JSON, approved: ToolPreview? = nil) async throws -> String {
        try await serving(plan: approved?.plan?.json) { try await folder.call(tool, arguments) }
    }

    func preview(_ name: String, _ arguments: JSON) async throws -> ToolPreview {
        try #require(
            await serving(plan: nil) { try await tool(name).preview(content: GeneratedContent(exactly: arguments)) })
    }

    func undo(_ number: Int) async throws -> String {
        try await tool("edit_file").undo(content: GeneratedContent(exactly: records.withLock { $0[number] }))
    }

    private func tool(_ name: String) throws -> any Tool { try #require(folder.files.tools.first { $0.name == name }) }

    private func serving<Result>(plan: JSON?, _ body: () async throws -> Result) async throws -> Result {
        var services = HostServices { prompt, _, _ in
            self.prompts.withLock { $0.append(prompt) }
            return try self.model(prompt)
        }
        (services.prompt, services.plan) = ("In my own words", plan)
        services.keepUndo = { record in self.records.withLock { $0.append(record) } }
        return try await ToolEnvironment.$current.withValue(
            ToolEnvironment(session: identity, turn: 1, request: services.serve), operation: body)
    }
}

/// A model that copies the last block of its prompt, with one replacement.
private func replacing(_ old: String, with new: String) -> @Sendable (String) -> String {
    { prompt in
        guard !prompt.contains("Which part") else { return "\(prompt.ranges(of: /Part \d+/).count)" }
        return "Here it is:\n```text"
            + prompt.components(separatedBy: "```").dropLast().suffix(1).joined().replacing(old, with: new) + "```"
    }
}

@Suite(.timeLimit(.minutes(5))) struct RevisionTests {
    let request: JSON = ["path": "a.yml", "request": "Set the port of db to 81"]

    @Test func aShortFileIsWrittenAnewAndTheResultIsItsDiff() async throws {
        let folder = try await WorkingFolder(["a.yml": "\u{FEFF}\r\nweb: 80\r\ndb: 80\nend: 0\r\n\r\n"])
        let session = Surroundings(folder, model: replacing("db: 80", with: "db: 81"))
        #expect(
            try await session.call("revise_file", request)
                == "Changed a.yml:\n@@ -2,3 +2,3 @@\n web: 80\n-db: 80\n+db: 81\n end: 0")
        #expect(try folder.bytes(of: "a.yml") == Array("\u{FEFF}\r\nweb: 80\r\ndb: 81\nend: 0\r\n\r\n".utf8))
        #expect(session.prompts.withLock { $0.count == 1 && $0[0].contains("In my own words") })
    }

    @Test func onlyThePartOfALongFileThatIsMeantIsRewritten() async throws {
        func text(port: Int) -> String {
            (0..<120).map { "\($0 == 70 ? "db" : "app\($0)"):\n  image: base\n  port: \($0 == 70 ? port : 80)\n" }
                .joined()
        }
        let folder = try await WorkingFolder(["a.yml": text(port: 80)])
        let session = Surroundings(
            folder, model: replacing("db:\n  image: base\n  port: 80", with: "db:\n  image: base\n  port: 81"))
        #expect(try await session.call("revise_file", request).contains("[Only lines "))
        #expect(try folder.text(of: "a.yml") == text(port: 81))
        #expect(session.prompts.withLock { $0.last?.count ?? .max } < 1_000)
    }

    @Test func theLinesForReferenceAreNotWrittenTwice() async throws {
        func text(port: Int) -> String {
            "hosts:\n" + (0..<300).map { $0 == 150 ? "  db: \(port)\n" : "  app\($0): 8\n" }.joined()
        }
        let folder = try await WorkingFolder(["a.yml": text(port: 80)])
        let copy = replacing("db: 80", with: "db: 81")
        let session = Surroundings(folder) { copy($0).replacing("```text\n", with: "```text\nhosts:\n") }
        _ = try await session.call("revise_file", request)
        #expect(try folder.text(of: "a.yml") == text(port: 81))
    }

    @Test func aPartOfAListIsShownClosedAndWrittenAsItWas() async throws {
        func text(port: Int) -> String {
            "[\n" + (0..<300).map { $0 == 150 ? "  {\"db\": \(port)}" : "  {\"app\": \($0)}" }.joined(separator: ",\n")
                + "\n]\n"
        }
        let folder = try await WorkingFolder(["a.json": text(port: 80)])
        let session = Surroundings(folder, model: replacing(#""db": 80"#, with: #""db": 81"#))
        try await session.call("revise_file", ["path": "a.json", "request": "Raise db by one"])
        #expect(try folder.text(of: "a.json") == text(port: 81))
        #expect(session.prompts.withLock { $0.last?.contains(">>>\n]\n```") == true })
    }

    @Test func aReplyThatCannotBeTrustedWritesNothing() async throws {
        let text = (1...9).map { "key\($0): 80\n" }.joined()
        let folder = try await WorkingFolder(["a.yml": text])
        let models: [(@Sendable (String) throws -> String, String)] = [
            ({ _ in throw ToolFailure("The answer was cut off.") }, "cut off"),
            ({ _ in "```\nkey1: 81\nkey2" }, "whole code block"),
            ({ _ in "```\n\(text)```\nbecomes\n```\n\(text)```" }, "whole code block"),
            ({ _ in "```\nkey1: 81\n```" }, "leaves lines out"),
            (replacing("key8: 80\nkey9: 80", with: "# ..."), "leaves lines out"),
            (replacing("key7: 80\nkey8: 80\nkey9: 80", with: "# Rest wie zuvor"), "leaves lines out"),
            (replacing("key7: 80\nkey8: 80\nkey9: 80", with: "\n# The rest is unchanged"), "leaves lines out"),
            (replacing("db", with: "db"), "the same as the old"),
            (replacing("key1: 80", with: "key1: [81"), "valid YAML"),
        ]
        for (model, cause) in models {
            let answer = try await Surroundings(folder, model: model).call("revise_file", request)
            #expect(answer.hasPrefix("Error: Nothing was changed") && answer.contains(cause), "\(answer)")
            #expect(try folder.text(of: "a.yml") == text)
        }
    }

    @Test func whatWasPreviewedIsWhatHappensUnlessTheFileHasChanged() async throws {
        let folder = try await WorkingFolder(["a.yml": "db: 80"])
        let preview = try await Surroundings(folder, model: replacing("80", with: "81")).preview("revise_file", request)
        #expect(
            preview.isDiff && preview.text.hasPrefix("--- a.yml\n+++ a.yml\n@@ -1,1 +1,1 @@\n-db: 80\n\\ No newline"))
        #expect(try folder.text(of: "a.yml") == "db: 80")

        let later = Surroundings(folder, model: replacing("80", with: "99"))
        try folder.put("db: 70".utf8, at: "a.yml")
        #expect(try await later.call("revise_file", request, approved: preview).contains("no longer as it was"))
        try folder.put("db: 80".utf8, at: "a.yml")
        try await later.call("revise_file", request, approved: preview)
        #expect(try folder.text(of: "a.yml") == "db: 81" && later.prompts.withLock(\.isEmpty))
    }

    @Test func undoRestoresEveryByteAndNeverOverwritesLaterWork() async throws {
        let original = "\u{FEFF}rope\r\noar"
        let folder = try await WorkingFolder(["a.txt": original])
        let session = Surroundings(folder)
        try await session.call("append_file", ["path": "a.txt", "text": "tar"])
        try await session.call("edit_file", ["path": "a.txt", "old": "rope\n", "new": ""])
        try await session.call("write_file", ["path": "new/deep/b.txt", "content": "b"])
        await #expect(throws: ToolFailure("a.txt has changed since, and undoing would lose that.")) {
            try await session.undo(0)
        }
        #expect(
            try await [session.undo(2), session.undo(1), session.undo(0)] == [
                "Deleted new/deep/b.txt.", "Restored a.txt.", "Restored a.txt.",
            ])
        #expect(
            try await [session.undo(2), session.undo(0)] == ["new/deep/b.txt is as it was.", "a.txt is as it was."])
        #expect(try folder.bytes(of: "a.txt") == Array(original.utf8))
        #expect(try FileManager.default.contentsOfDirectory(atPath: folder[""].path) == ["a.txt"])
    }

    @Test func aPlanARecordAndACopyOfVersion1StillWork() async throws {
        let folder = try await WorkingFolder(["a.txt": "old"])
        let path = JSON.string(folder["a.txt"].resolvingSymlinksInPath().path)
        let old: JSON = "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4"
        let odd: JSON = "990cb8ebd0afb7150da453a213036a92f2c05e091df0d803e62d257ea7796c27"
        let plan: JSON = [
            "version": 1, "path": path, "digest": old, "head": 1, "tail": 1, "middle": "ZA==", "report": "Made.",
        ]
        let session = Surroundings(folder)
        let approved = ToolPreview(diff: "", plan: GeneratedContent(exactly: plan))
        #expect(
            try await session.call("revise_file", ["path": "a.txt", "request": "Odd."], approved: approved) == "Made.")

        let copy = UUID().uuidString
        let head: JSON = ["version": 1, "path": path, "offset": 1, "old": 2, "new": 2]
        try folder.scratch.write(head.text() + "\nlddd", to: "data/undo/\(copy)")
        session.records.withLock {
            $0 = [["version": 1, "path": path, "before": old, "after": odd, "copy": .string(copy), "newFolders": 0]]
        }
        #expect(try await session.undo(0) == "Restored a.txt." && folder.text(of: "a.txt") == "old")
    }

    @Test func aCopyIsKeptFor30Days() async throws {
        let folder = try await WorkingFolder(["a.txt": "a"])
        let session = Surroundings(folder)
        try await session.call("write_file", ["path": "a.txt", "content": "b"])
        let copy = try #require(session.records.withLock { $0[0]["copy"]?.string })
        try FileManager.default.setAttributes(
            [.modificationDate: Date(timeIntervalSinceNow: -31 * 86_400)],
            ofItemAtPath: folder.scratch["data/undo/\(copy)"].path)
        _ = try await Plugin("files", options: folder.options)
        let failure = await #expect(throws: ToolFailure.self) { try await session.undo(0) }
        #expect(try failure?.message.contains("kept for 30 days") == true && folder.text(of: "a.txt") == "b")
    }
}
