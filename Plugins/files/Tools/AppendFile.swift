import TenonSDK

struct AppendFile: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "The new line or lines.") let text: String
    }

    let name: String = "append_file"
    let description: String = "Add a line to the end of an existing text file."
    let changesState: Bool = true
    let permissions: [PluginPermission] = [.write("{root}")]

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(
                Arguments(path: "oban.txt", text: "18:40"), output: "Added to oban.txt: 18:40",
                files: ["oban.txt": "06:12"])
        ]
    }

    func call(arguments: Arguments) throws -> String {
        let file = try Root().item(at: arguments.path)
        guard file.exists else {
            // Naming a similar file here would invite a change to the wrong one.
            throw ToolFailure(
                "\(arguments.path) does not exist. Create it with write_file, or find the right one with search_files.")
        }
        guard !arguments.text.isEmpty else { throw ToolFailure("text must not be empty.") }
        try file.rewrite { $0.endingItsLine + arguments.text.endingItsLine }
        return "Added to \(file.name): \(arguments.text)"
    }
}

extension String {
    fileprivate var endingItsLine: String { last?.isNewline == false ? self + "\n" : self }
}
