import Synchronization
import TenonJSON
package import TenonSession

/// A tool under another name, with what an agent's file adds to it, or behind an approver.
struct WrappedTool: AdvisedTool, PreviewingTool, UndoableTool {
    let name: String
    let original: any Tool
    var approver: LanguageModelSession.Approver?
    /// Whoever makes a tool a lookup vouches that it only reads.
    var isLookup: Bool = false
    var addedExamples: [WorkedExample] = []

    var description: String { original.description }
    var parameters: GenerationSchema { original.parameters }
    var includesSchemaInInstructions: Bool { original.includesSchemaInInstructions }
    var changesState: Bool { original.changesState && !isLookup }
    var onlyReads: Bool { original.onlyReads || isLookup }
    var traits: ToolTraits {
        var traits = original.sourceTraits
        traits.isLookup = traits.isLookup || isLookup
        traits.workedExamples += addedExamples
        return traits
    }
    var advice: String { (original as? any AdvisedTool)?.advice ?? "" }

    func call(arguments: GeneratedContent) async throws -> Prompt {
        guard changesState, let approver else { return try await original.call(content: arguments) }
        let outer = ToolEnvironment.current ?? ToolEnvironment(session: .init(), turn: 0, request: HostServices().serve)
        let shown = Mutex<ToolPreview?>(nil)
        let pending = LanguageModelSession.PendingCall(
            .init(id: name, toolName: name, arguments: arguments), isRepeat: false
        ) {
            let preview = try await original.preview(content: arguments)
            shown.withLock { $0 = preview }
            return preview
        }
        let environment = ToolEnvironment(session: outer.session, turn: outer.turn) { method, parameters in
            guard method == HostServices.Method.plan.rawValue else {
                return try await outer.request(method, parameters)
            }
            return shown.withLock { $0?.plan?.json } ?? .null
        }
        return try await ToolEnvironment.$current.withValue(environment) {
            if let reason = try await approver(pending).reason { throw ToolFailure(reason) }
            return try await original.call(content: arguments)
        }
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
