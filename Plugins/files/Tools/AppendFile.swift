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
        let file: Root.Item
        do {
            file = try Root().existingItem(at: arguments.path, otherwise: "")
        } catch let failure as ToolFailure where (try? Root().item(at: arguments.path)) != nil {
            // Told only of a similar file, a model changes that one.
            throw ToolFailure(failure.message + " To create a new file, use write_file.")
        }
        guard !arguments.text.isEmpty else { throw ToolFailure("text must not be empty.") }
        try file.rewrite { $0.endingItsLine + arguments.text.endingItsLine }
        return "Added to \(file.name): \(arguments.text)"
    }
}

extension String {
    fileprivate var endingItsLine: String { last?.isNewline == false ? self + "\n" : self }
}
