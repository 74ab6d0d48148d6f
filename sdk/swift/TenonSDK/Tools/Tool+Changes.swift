/// A tool that can say what a call would do, without doing it.
public protocol PreviewingTool: Tool {
    /// Works out a call for the user to approve, and changes nothing. It is not run for a call that nobody is asked about.
    ///
    /// Throw ``ToolFailure`` if the call would fail. Return `nil` to have the user shown the arguments alone.
    func preview(arguments: Arguments) async throws -> ToolPreview?
}

/// A tool whose changes can be reverted. Its call hands ``PluginHost/keepUndo(_:)`` a record before each change.
public protocol UndoableTool: Tool {
    /// What it takes to revert one change.
    associatedtype UndoRecord: ConvertibleFromGeneratedContent

    /// Reverts a change, perhaps days later in another process, and says in a few words what it did.
    ///
    /// Succeed if the change was never made or is reverted already. Throw ``ToolFailure`` if later work would be lost.
    func undo(_ record: UndoRecord) async throws -> String
}

/// What a plugin is called for besides a tool's own work. The ABI names it as `TOOL.preview` or `TOOL.undo`.
package enum ToolAction: String, Sendable {
    case preview, undo

    package func name(for tool: String) -> String { "\(tool).\(rawValue)" }
}

extension Tool {
    /// Previews a call without knowing the tool's types. A tool that has no previews gives `nil`.
    package func preview(content: GeneratedContent) async throws -> ToolPreview? {
        func preview<Previewing: PreviewingTool>(with tool: Previewing) async throws -> ToolPreview? {
            try await tool.preview(arguments: Previewing.Arguments(content))
        }
        guard let tool = self as? any PreviewingTool else { return nil }
        return try await preview(with: tool)
    }

    /// Reverts a change without knowing the tool's types.
    package func undo(content: GeneratedContent) async throws -> String {
        func undo<Undoable: UndoableTool>(with tool: Undoable) async throws -> String {
            try await tool.undo(Undoable.UndoRecord(content))
        }
        guard let tool = self as? any UndoableTool else { throw ToolFailure("\(name) has no undo.") }
        return try await undo(with: tool)
    }
}
