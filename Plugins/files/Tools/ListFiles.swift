import TenonSDK

struct ListFiles: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "A folder. Leave out for the top.") let path: String?
    }

    private static let maximumCount: Int = 200
    /// Up to this many entries, what subfolders hold is listed too.
    private static let maximumTree: Int = 40

    let name: String = "list_files"
    let description: String = "List the files in a folder."
    let onlyReads: Bool = true

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(path: "tides"), output: "tides/oban.txt", files: ["tides/oban.txt": "06:12"])]
    }

    func call(arguments: Arguments) throws -> String {
        let root = try Root()
        let folder = try root.existingItem(at: arguments.path ?? ".")
        guard folder.isFolder else { return folder.name }
        let items = Self.tree(of: folder, in: root) ?? root.children(of: folder)
        var lines: [String] = items.prefix(Self.maximumCount).map { $0.isFolder ? $0.name + "/" : $0.name }
        if items.count > lines.count { lines.append("[\(items.count - lines.count) more are not shown]") }
        return lines.isEmpty ? "The folder is empty." : lines.joined(separator: "\n")
    }

    /// All that is beneath a folder, unless that is too much.
    private static func tree(of folder: Root.Item, in root: Root) -> [Root.Item]? {
        var items = root.children(of: folder)
        var index = 0
        while index < items.count, items.count <= maximumTree {
            if items[index].isFolder { items.insert(contentsOf: root.children(of: items[index]), at: index + 1) }
            index += 1
        }
        return items.count <= maximumTree ? items : nil
    }
}
