import TenonSDK

struct WriteFile: ChangingTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "The whole new text.") let content: String
    }

    let name: String = "write_file"
    let description: String = "Create a text file, or replace all of one."

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(path: "new/wick.txt", content: "07:40"), output: "Wrote 5 bytes to new/wick.txt.")]
    }

    func file(for arguments: Arguments) throws -> Root.Item { try Root().item(at: arguments.path) }

    func planner(for arguments: Arguments, on file: Root.Item) -> Planner {
        { old in
            let bytes = try old.bytes(holding: old.normalized(arguments.content))
            return Change(
                bytes: bytes, report: "Wrote \(bytes.count) \(bytes.count == 1 ? "byte" : "bytes") to \(file.name).")
        }
    }
}
