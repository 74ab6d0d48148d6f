import TenonSDK

struct WriteFile: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "The whole new text.") let content: String
    }

    let name: String = "write_file"
    let description: String = "Create a text file, or replace all of one."
    let changesState: Bool = true
    let permissions: [PluginPermission] = [.write("{root}")]

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(path: "new/wick.txt", content: "07:40"), output: "Wrote 5 bytes to new/wick.txt.")]
    }

    func call(arguments: Arguments) throws -> String {
        let file = try Root().item(at: arguments.path)

        try file.write(arguments.content)
        let size = arguments.content.utf8.count
        return "Wrote \(size) \(size == 1 ? "byte" : "bytes") to \(file.name)."
    }
}
