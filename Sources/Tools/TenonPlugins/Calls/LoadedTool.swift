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
        let manifest = plugin.manifest
        var traits = ToolTraits()
        traits.isLookup = manifest.lookup == name
        traits.workedExamples = manifest.workedExamples
        traits.hasWithheldChanges = plugin.withholdsChanges
        return traits
    }
    var advice: String { plugin.instructions }

    func call(arguments: GeneratedContent) async throws -> Prompt {
        try await plugin.output(of: name, arguments: arguments.json, mayChangeState: changesState)
    }

    func preview(arguments: GeneratedContent) async throws -> ToolPreview? {
        guard let answer = try await plugin.perform(.preview, of: name, with: arguments.json) else { return nil }
        let value = answer.isJSON ? try JSON(parsing: answer.body) : ["text": .string(answer.body)]
        guard value != .null else { return nil }
        guard let preview = ToolPreview(json: value) else {
            throw ToolFailure("The preview of \(name) has neither a 'text' nor a 'diff'. The call was not made.")
        }
        return preview
    }

    func undo(_ record: GeneratedContent) async throws -> String {
        guard let answer = try await plugin.perform(.undo, of: name, with: record.json) else {
            throw ToolFailure("\(name) has no undo.")
        }
        return answer.body
    }
}
