import TenonJSON
import TenonSDK
import TenonSchema

extension PluginBuild {
    func instructions() async -> String {
        await manifest.instructions(withholding: withheldTools) { tool in
            let session = PluginSession(of: self)
            let output = try? await session.call(tool, arguments: [:], request: nil).parts.text
            await session.close()
            return output
        }
    }
}

extension Manifest {
    /// In characters. Every prompt pays for a quoted output, so a longer one is left for the model to ask for.
    private static let longestQuotation: Int = 2_000

    /// The manifest's instructions, with each `{tool}` replaced by that tool's output.
    ///
    /// Only a tool that changes nothing and needs no arguments can be quoted. A line of advice on a withheld tool is left out,
    /// since a model would try to follow it.
    package func instructions(withholding withheld: [Entry], quoting output: (_ tool: String) async -> String?) async
        -> String
    {
        func canQuote(_ tool: Entry) -> Bool {
            !tool.changesState && !withheld.contains { $0.name == tool.name }
                && tool.parameters.refusal(ofArguments: [:]) == nil
        }
        var text = instructions.split(separator: "\n", omittingEmptySubsequences: false).filter { line in
            line.contains("{")
                || Set(withheld.map(\.name)).isDisjoint(
                    with: line.split { !$0.isLetter && !$0.isNumber && $0 != "_" }.map(String.init))
        }.joined(separator: "\n")
        for tool in tools where text.contains("{\(tool.name)}") && canQuote(tool) {
            let quotation = await output(tool.name).flatMap { $0.count <= Self.longestQuotation ? $0 : nil }
            text.replace("{\(tool.name)}", with: quotation ?? "(Call \(tool.name) to see.)")
        }
        let changers = tools.filter(\.changesState)
        if !changers.isEmpty, withheld.count(where: \.changesState) == changers.count {
            text +=
                "\(text.isEmpty ? "" : "\n")Changes to \(name) are not permitted. If the user asks for one, say that you cannot make it."
        }
        return text
    }
}
