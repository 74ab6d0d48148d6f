package import TenonSession

/// A tool under another name, or behind an approver.
struct WrappedTool: AdvisedTool, PreviewingTool, UndoableTool {
    let name: String
    let original: any Tool
    var approver: LanguageModelSession.Approver?

    var description: String { original.description }
    var parameters: GenerationSchema { original.parameters }
    var includesSchemaInInstructions: Bool { original.includesSchemaInInstructions }
    var changesState: Bool { original.changesState }
    var advice: String { (original as? any AdvisedTool)?.advice ?? "" }

    func call(arguments: GeneratedContent) async throws -> Prompt {
        if changesState, let reason = try await approver?(.init(id: name, toolName: name, arguments: arguments)).reason
        {
            throw ToolFailure(reason)
        }
        return try await original.call(content: arguments)
    }

    func preview(arguments: GeneratedContent) async throws -> ToolPreview? {
        try await original.preview(content: arguments)
    }

    func undo(_ record: GeneratedContent) async throws -> String { try await original.undo(content: record) }
}

extension Tool {
    /// The tool for a caller outside any session, where nothing else would ask for approval.
    package func guarded(by approver: @escaping LanguageModelSession.Approver) -> any Tool {
        WrappedTool(name: name, original: self, approver: approver)
    }
}
