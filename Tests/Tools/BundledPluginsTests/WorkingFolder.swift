import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSDK
import TenonSupport
import TestSupport

/// A scratch folder with the files plugin at work in it.
struct WorkingFolder {
    let scratch: ScratchFolder
    let options: Plugin.Options
    let files: Plugin

    init(_ texts: [String: String] = [:], settings: [String: String] = [:]) async throws {
        scratch = try ScratchFolder()
        try File.createFolder(scratch["root"])
        for (path, text) in texts { try scratch.write(text, to: "root/\(path)") }
        var options = Plugin.Options(
            permissions: .init(write: [scratch["root"].path]),
            configuration: settings.merging(["root": scratch["root"].path]) { $1 })
        options.dataFolder = scratch["data"]
        self.options = options
        files = try await Plugin("files", options: options)
    }

    subscript(path: String) -> URL { scratch["root/\(path)"] }

    func put(_ bytes: some Sequence<UInt8>, at path: String) throws { try Data(bytes).write(to: self[path]) }

    func bytes(of path: String) throws -> [UInt8] { Array(try Data(contentsOf: self[path])) }

    func text(of path: String) throws -> String { String(decoding: try bytes(of: path), as: UTF8.self) }

    /// A call's output or, after "Error: ", its failure.
    @discardableResult
    func call(_ tool: String, _ arguments: JSON) async throws -> String {
        do {
            return try await files.output(tool, arguments)
        } catch let failure as ToolFailure {
            return "Error: \(failure.message)"
        }
    }

    func read(_ path: String) async throws -> String { try await call("read_file", ["path": .string(path)]) }

    func query(_ sql: String, on path: String = "a.csv") async throws -> String {
        try await call("query_csv", ["path": .string(path), "sql": .string(sql)])
    }

    func python(_ code: String, input: String = "") async throws -> String {
        let outcome = try await ChildProcess(["python3", "-c", code], in: scratch["root"], input: input).outcome()
        guard outcome.status == 0 else { throw ToolFailure(outcome.errors) }
        return outcome.output
    }

    func zip(_ parts: [String: String], to path: String) async throws {
        let code = """
            import json, sys, zipfile
            with zipfile.ZipFile("\(path)", "w", zipfile.ZIP_DEFLATED) as archive:
                for name, text in json.load(sys.stdin).items(): archive.writestr(name, text)
            """
        _ = try await python(code, input: JSON.object(JSON.Object(parts.map { ($0, .string($1)) })).text())
    }
}

/// The links from one part of an office file to others, each of which is named for its kind.
func relationships(_ targets: [(kind: String, part: String)]) -> String {
    let links = targets.enumerated().map { #"<Relationship Id="r\#($0)" Type="x/\#($1.kind)" Target="\#($1.part)"/>"# }
    return "<Relationships>\(links.joined())</Relationships>"
}

/// A PDF with a page for each list of lines. Poppler rebuilds the index that this leaves out.
func pdf(_ pages: [[(x: Int, y: Int, text: String)]], trailer: String = "") -> String {
    let objects = pages.enumerated().map { index, lines in
        let stream = lines.map { "BT /F 10 Tf \($0.x) \($0.y) Td (\($0.text)) Tj ET\n" }.joined()
        return """
            \(10 + index) 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents \(50 + index) 0 R
            /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
            \(50 + index) 0 obj <</Length \(stream.utf8.count)>> stream
            \(stream)endstream endobj

            """
    }
    return """
        %PDF-1.4
        1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
        2 0 obj <</Type/Pages/Count \(pages.count)/Kids[\(pages.indices.map { "\(10 + $0) 0 R" }.joined(separator: " "))]>> endobj
        \(objects.joined())trailer <</Root 1 0 R\(trailer)>>
        %%EOF
        """
}
