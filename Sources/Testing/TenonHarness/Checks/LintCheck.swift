import TenonGrammar
import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSupport

/// Reads a tool's description and schema as a small model would have to.
struct LintCheck: ToolInspection {
    /// About a tenth of a small model's context.
    private static let costlyTokens: Int = 400
    private static let constraints: [String] = ["type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf"]

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let size = ToolSize(tool)
        var failures: [String] = []
        var warnings = wording(of: tool, among: subject.manifest.tools) + parameters(of: tool)
        do {
            warnings += try ValueGrammar(tool.parameters, undeclaredProperties: .omitted).widenings.map {
                "A model cannot be held to this while it writes, so some calls may be refused: \($0)"
            }
        } catch {
            failures.append("No model can call it. \(error)")
        }
        if size.tokens > Self.costlyTokens {
            warnings.append("That is a lot for a small model to read on every turn. Shorten it, or split the tool.")
        }
        return Outcome(failures: failures, warnings: warnings, summary: "It takes \(size) of the prompt.")
    }

    private func wording(of tool: Manifest.Entry, among tools: [Manifest.Entry]) -> [String] {
        let words = tool.description.words
        if words.isEmpty || words == tool.name.words {
            return ["It has no description beyond its name. Say in a sentence what it does and when to use it."]
        }
        return tools.filter { $0.name != tool.name && $0.description.words == words }.prefix(1)
            .map { "It has the same description as \($0.name), so a model cannot choose between them." }
    }

    private func parameters(of tool: Manifest.Entry) -> [String] {
        let properties = tool.parameters.json["properties"]?.object ?? [:]
        let required: [String] = (tool.parameters.json["required"]?.array ?? []).compactMap(\.string)
        var warnings: [String] = required.filter { properties[$0] == nil }.map {
            "'\($0)' is required, but is not among the properties.\($0.suggestion(from: properties.keys))"
        }
        for (name, schema) in properties {
            if Self.constraints.allSatisfy({ schema[$0] == nil }) {
                warnings.append("'\(name)' has no type, so a model may write anything there.")
            }
            let isCryptic = name.count < 3 || name.wholeMatch(of: /(?:arg|argument|param)\d*/) != nil
            if isCryptic, schema["description"] == nil, !tool.description.words.contains(name.lowercased()[...]) {
                warnings.append("Nothing says what '\(name)' means. Describe it, or give it a fuller name.")
            }
            if let fallback = schema["default"], fallback != .null,
                let violation = tool.parameters.violations(in: [name: fallback]).first(where: { !$0.pointer.isEmpty })
            {
                warnings.append("The default of '\(name)' \(violation.message).")
            }
        }
        return warnings
    }
}

/// How much of a prompt the definitions of tools take, as JSON.
struct ToolSize: CustomStringConvertible {
    private let bytes: Int

    init(_ tool: Manifest.Entry) {
        let definition: JSON = [
            "name": .string(tool.name), "description": .string(tool.description),
            "parameters": tool.hidesSchema ? nil : tool.parameters.json,
        ]
        bytes = definition.text(.spaced).utf8.count
    }

    init(_ parts: [ToolSize]) { bytes = parts.reduce(0) { $0 + $1.bytes } }

    /// An estimate, since the harness has no model and so no vocabulary.
    var tokens: Int { bytes * 2 / 7 }

    var description: String { "\(bytes) bytes (about \(tokens) tokens)" }
}

extension String {
    fileprivate var words: [Substring] { lowercased().split { !$0.isLetter && !$0.isNumber } }
}
