package import TenonSession

/// A tool under another name, or behind an approver.
struct WrappedTool: AdvisedTool {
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
}

extension Tool {
    /// The tool for a caller outside any session, where nothing else would ask for approval.
    package func guarded(by approver: @escaping LanguageModelSession.Approver) -> any Tool {
        WrappedTool(name: name, original: self, approver: approver)
    }
}
