import TenonPlugins
import TenonSession

/// Which tools of a source a model is offered, and under what names.
///
/// A tool is named as `tool` or as `source.tool`. Including tools narrows only the sources that have them.
package struct ToolSelection: Sendable {
    package var included: [String] = []
    package var excluded: [String] = []
    package var newNames: [String: String] = [:]
    /// The tool to call with each message of the user's.
    var lookup: String?

    var limits = ToolLimits()

    /// Throws if a name matches no tool, which is most likely a typing mistake.
    func check(against sources: [OpenSource]) throws(TenonError) {
        let known = sources.flatMap { source in source.tools.flatMap { Self.names(of: $0, in: source.name) } }
        if let name = (included + excluded + newNames.keys.sorted() + [lookup].compactMap(\.self)).first(where: {
            !known.contains($0)
        }) {
            let offer = sources.flatMap(\.tools).map(\.name).joined(separator: ", ")
            throw TenonError(
                .toolNotFound, "There is no tool named '\(name)'.\(name.suggestion(from: known)) There are: \(offer).")
        }
        if let name = newNames.values.first(where: { $0.wholeMatch(of: /[A-Za-z0-9_.\-]{1,128}/) == nil }) {
            throw TenonError(.invalidInput, "'\(name)' cannot name a tool. Use letters, digits, '_', '-' and '.'.")
        }
        for tool in sources.flatMap(\.tools) where tool.name == lookup {
            guard tool.effect != .changes, tool.parameters.lookupArgument != nil else {
                throw TenonError(
                    .invalidInput,
                    "\(tool.name) cannot be the lookup. Name a tool that changes nothing and requires one string.")
            }
        }
    }

    func apply(to tools: [any Tool], of source: String) -> [any Tool] {
        func isListed(_ tool: any Tool, in list: [String]) -> Bool {
            Self.names(of: tool, in: source).contains(where: list.contains)
        }
        let wanted: [any Tool] = tools.filter { isListed($0, in: included) }
        return (wanted.isEmpty ? tools : wanted).filter { !isListed($0, in: excluded) }.map { tool in
            let name: String? = Self.names(of: tool, in: source).compactMap { newNames[$0] }.first
            let isLookup = tool.name == lookup
            return name == nil && !isLookup
                ? tool : WrappedTool(name: name ?? tool.name, original: tool, isLookup: isLookup)
        }
    }

    private static func names(of tool: any Tool, in source: String) -> [String] {
        ["\(source).\(tool.name)", tool.name]
    }
}
