import TenonSDK

/// A tool that changes one text file. It only works the change out: previewing, writing and undoing are the same for all.
protocol ChangingTool: PluginTool, PreviewingTool, UndoableTool where Output == String {
    /// Works out a change from a file as it is. It may be run while the file is locked, so it must not wait.
    typealias Planner = (TextFile) throws -> Change

    func file(for arguments: Arguments) throws -> Root.Item
    func planner(for arguments: Arguments, on file: Root.Item) async throws -> Planner
}

extension ChangingTool {
    var changesState: Bool { true }
    var permissions: [PluginPermission] { [.write("{root}")] }

    func preview(arguments: Arguments) async throws -> ToolPreview? {
        let item = try file(for: arguments)
        let planner = try await planner(for: arguments, on: item)
        let old = try item.textToChange()
        let change = try planner(old)
        let diff = Diff(from: old.text, to: try TextFile(item, bytes: change.bytes).text)
        let names = "--- \(old.bytes == nil ? "/dev/null" : item.name)\n+++ \(item.name)\n"
        return ToolPreview(diff: names + diff.unified(context: 3, limit: 2_000), plan: Plan(change, of: old))
    }

    func call(arguments: Arguments) async throws -> String {
        let item = try file(for: arguments)
        let approved = try await PluginHost.plan(as: Plan.self)
        let planner = if let approved { approved.change } else { try await planner(for: arguments, on: item) }
        return try await item.change(willChange: PluginHost.keepUndo) { try planner(TextFile(item, bytes: $0)) }
    }

    func undo(_ record: Reversal) async throws -> String { try await record.revert() }
}

extension Root.Item {
    /// The file as it is now, unless it could not be changed.
    func textToChange() throws -> TextFile {
        guard exists else { return try TextFile(self, bytes: nil) }
        try requireWritable()
        return try TextFile(self, bytes: bytes())
    }
}
