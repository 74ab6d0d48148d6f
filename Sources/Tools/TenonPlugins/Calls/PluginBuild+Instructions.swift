import TenonJSON
import TenonSDK
import TenonSchema

extension PluginBuild {
    /// In characters. Every prompt pays for a quoted output, so a longer one is left for the model to ask for.
    private static let longestQuotation: Int = 2_000

    /// The manifest's instructions, with each `{tool}` replaced by that tool's output.
    ///
    /// Only a tool that changes nothing and needs no arguments can be quoted. A line of advice on a withheld tool is left out,
    /// since a model would try to follow it.
    func instructions() async -> String {
        let withheld = withheldTools
        var text = manifest.instructions.split(separator: "\n", omittingEmptySubsequences: false).filter { line in
            line.contains("{")
                || Set(withheld.map(\.name)).isDisjoint(
                    with: line.split { !$0.isLetter && !$0.isNumber && $0 != "_" }.map(String.init))
        }.joined(separator: "\n")
        for tool in manifest.tools where text.contains("{\(tool.name)}") && canQuote(tool) {
            let session = PluginSession(of: self)
            let output = try? await session.call(tool.name, arguments: [:], request: nil).parts.text
            await session.close()
            let quotation = output.flatMap { $0.count <= Self.longestQuotation ? $0 : nil }
            text.replace("{\(tool.name)}", with: quotation ?? "(Call \(tool.name) to see.)")
        }
        let changers = manifest.tools.filter(\.changesState)
        if !changers.isEmpty, withheld.count(where: \.changesState) == changers.count {
            text +=
                "\(text.isEmpty ? "" : "\n")Changes to \(manifest.name) are not permitted. If the user asks for one, say that you cannot make it."
        }
        return text
    }

    private func canQuote(_ tool: Manifest.Entry) -> Bool {
        !tool.changesState && grant.lack(of: tool.permissions).isEmpty
            && tool.parameters.refusal(ofArguments: [:]) == nil
    }
}
