import Foundation
import TenonPlugins
import TenonSession

/// The tools of one agent, from all of its sources.
struct Toolbox: Sendable {
    let sources: [OpenSource]
    private let selection: ToolSelection
    private let examples: [WorkedExample]

    init(for agent: AgentDefinition, options: Team.Options) async throws {
        let opened = try await agent.sources.loadingAll { source -> OpenSource? in
            do {
                return try await source.place.blamed { try await OpenSource(source, options: options) }
            } catch let error as TenonError where source.isOptional {
                options.plugins.onEvent(
                    Plugin.Event(plugin: "mcp", kind: .warning, message: "\(error.message) It is left out."))
                return nil
            }
        }
        // A plugin that is named again, as by a file and then a flag, is used as it was named first.
        var files: Set<URL> = []
        sources = zip(agent.sources, opened).filter { source, open in
            open?.plugin.map { files.insert($0.url).inserted || source.place != nil } ?? true
        }
        .compactMap(\.1)
        selection = agent.selection
        examples = agent.examples.map(\.worked)
        try selection.check(against: sources)
        try TenonError.refuseDuplicateTools(
            sources.flatMap { source in tools(of: source).map { ($0.name, source.origin) } }
        ) { name in
            let source = sources.last { tools(of: $0).contains { $0.name == name } }?.name ?? ""
            return "Exclude or rename one, as with --rename \(source).\(name)=NAME."
        }
        let withheld = sources.compactMap(\.plugin).flatMap(\.withheld.tools)
        for example in agent.examples { try example.check(against: sources.flatMap(\.tools), withheld: withheld) }
    }

    var tools: [any Tool] {
        selection.limits.apply(to: sources.flatMap(tools)).map {
            examples.isEmpty ? $0 : WrappedTool(name: $0.name, original: $0, addedExamples: examples)
        }
    }

    private func tools(of source: OpenSource) -> [any Tool] { selection.apply(to: source.tools, of: source.name) }

}
