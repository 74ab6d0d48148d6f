import TenonSDK
import TenonSchema

/// One of a plugin's tools, as a session sees it.
struct LoadedTool: AdvisedTool {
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
    var advice: String { plugin.instructions }

    func call(arguments: GeneratedContent) async throws -> Prompt {
        try await plugin.output(of: name, arguments: arguments.json, mayChangeState: changesState)
    }
}
