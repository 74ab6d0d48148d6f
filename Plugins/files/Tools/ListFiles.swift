import TenonSDK

struct ListFiles: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "A folder. Leave out for the top.") let path: String?
    }

    private static let maximumCount: Int = 200

    let name: String = "list_files"
    let description: String = "List the files in a folder."

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(path: "tides"), output: "tides/oban.txt", files: ["tides/oban.txt": "06:12"])]
    }

    func call(arguments: Arguments) throws -> String {
        let root = try Root()
        let folder = try root.existingItem(at: arguments.path ?? ".")
        guard folder.isFolder else { return folder.name }
        let items = root.children(of: folder)
        var lines: [String] = items.prefix(Self.maximumCount).map { $0.isFolder ? $0.name + "/" : $0.name }
        if items.count > lines.count { lines.append("[\(items.count - lines.count) more are not shown]") }
        return lines.isEmpty ? "The folder is empty." : lines.joined(separator: "\n")
    }
}
