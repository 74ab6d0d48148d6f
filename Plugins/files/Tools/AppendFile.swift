import TenonSDK

struct AppendFile: ChangingTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "The new line or lines.") let text: String
    }

    let name: String = "append_file"
    let description: String = "Add a line to the end of an existing text file."

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(
                Arguments(path: "oban.txt", text: "18:40"), output: "Added to oban.txt: 18:40",
                files: ["oban.txt": "06:12"])
        ]
    }

    func file(for arguments: Arguments) throws -> Root.Item {
        let root = try Root()
        do {
            return try root.existingItem(at: arguments.path, otherwise: "")
        } catch let failure as ToolFailure where (try? root.item(at: arguments.path)) != nil {
            // Told only of a similar file, a model changes that one.
            throw ToolFailure(failure.message + " To create a new file, use write_file.")
        }
    }

    func planner(for arguments: Arguments, on file: Root.Item) throws -> Planner {
        guard !arguments.text.isEmpty else { throw ToolFailure("text must not be empty.") }
        return { old in
            func missingEnd(of text: [UInt8]) -> [UInt8] { text.last ?? 0x0A == 0x0A ? [] : [0x0A] }
            let (lines, end) = (old.normalized(arguments.text), old.text.count)
            let addition = TextFile.Replacement(
                range: end..<end, text: missingEnd(of: old.text) + lines + missingEnd(of: lines))
            return Change(bytes: try old.bytes(after: [addition]), report: "Added to \(file.name): \(arguments.text)")
        }
    }
}
