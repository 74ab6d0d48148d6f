import TenonJSON
import TenonSDK
import TenonSchema

/// One of a plugin's tools, as a session sees it.
struct LoadedTool: AdvisedTool, PreviewingTool, UndoableTool {
    let plugin: Plugin
    let entry: Manifest.Entry

    var name: String { entry.name }
    var description: String { entry.description }
    var parameters: GenerationSchema { GenerationSchema(document: entry.parameters.json) }
    var includesSchemaInInstructions: Bool { !entry.hidesSchema }
    /// A rebuild can make a tool one that changes things.
    var changesState: Bool {
        entry.changesState || plugin.manifest.tools.contains { $0.name == name && $0.changesState }
    }
    var onlyReads: Bool { entry.onlyReads }
    var traits: ToolTraits {
        var traits = plugin.manifest.traits(of: name)
        traits.hasWithheldChanges = plugin.withholdsChanges
        return traits
    }
    var advice: String { plugin.instructions }

    func call(arguments: GeneratedContent) async throws -> Prompt {
        try await plugin.output(of: name, arguments: arguments.json, mayChangeState: changesState)
    }

    func preview(arguments: GeneratedContent) async throws -> ToolPreview? {
        guard let answer = try await plugin.perform(.preview, of: name, with: arguments.json) else { return nil }
        return try answer.preview(of: name)
    }

    func undo(_ record: GeneratedContent) async throws -> String {
        guard let answer = try await plugin.perform(.undo, of: name, with: record.json) else {
            throw ToolFailure("\(name) has no undo.")
        }
        return answer.body
    }
}
