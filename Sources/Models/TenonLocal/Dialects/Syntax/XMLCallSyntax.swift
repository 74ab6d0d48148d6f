import TenonEngine
import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport

/// A call with a tag for each parameter, as Qwen3-Coder and Qwen3.5 write it.
///
/// Strings are raw, so one cannot hold a line that starts with `</parameter>`. The mask rules that out.
struct XMLCallSyntax: CallSyntax {
    private static let valueEnd: String = "\n</parameter>"
    private static let callEnd: String = "</function>\n</tool_call>"
    private static let pythonConstants: [String: JSON] = ["True": true, "False": false, "None": .null]

    let allowsParallelCalls: Bool = true
    let opening: Prose.Stop = .at(["<tool_call>"])

    func grammar(for tools: [OfferedTool], vocabulary: Vocabulary) throws -> Grammar {
        let bodies: [Grammar] = try tools.map { tool in
            let forms = try tool.grammar().objectForms.map(Self.grammar)
            return .sequence([.literal("\(tool.name)>\n"), forms.isEmpty ? "" : .choice(forms)])
        }
        return .sequence([
            Grammar(trusted: "<tool_call>\n<function=", vocabulary: vocabulary), .choice(bodies),
            Grammar(trusted: Self.callEnd, vocabulary: vocabulary),
        ])
    }

    func call(from text: String, tools: [OfferedTool]) throws -> Call {
        var rest: ArraySlice<UInt8> = Array(text.utf8)[...]
        func field(after opener: String, before closer: String) -> String? {
            guard rest.starts(with: opener.utf8), case let body = rest.dropFirst(opener.utf8.count),
                let end = body.firstRange(of: closer.utf8)
            else { return nil }
            rest = body[end.upperBound...]
            return String(decoding: body[..<end.lowerBound], as: UTF8.self)
        }
        let name: String? = field(after: "<tool_call>\n<function=", before: ">\n")
        var texts: [(key: String, text: String)] = []
        while let key = field(after: "<parameter=", before: ">\n"),
            let text = field(after: "", before: Self.valueEnd + "\n")
        {
            texts.append((key, text))
        }
        guard let tool = tools.first(where: { $0.name == name }), rest.elementsEqual(Self.callEnd.utf8) else {
            throw TenonError(unreadableCall: text)
        }
        return Call(name: tool.name, arguments: try Self.arguments(from: texts, of: tool))
    }

    private static func grammar(for form: ValueGrammar.ObjectForm) -> Grammar {
        let parts: [(grammar: Grammar, isRequired: Bool)] = form.members.map { member in
            let value: Grammar = .value(member.value, .bare(before: valueEnd))
            return (
                .sequence([.literal("<parameter=\(member.name)>\n"), value, .literal(valueEnd + "\n")]),
                member.isRequired
            )
        }
        return form.isOrdered
            ? .sequence(parts.map { $0.isRequired ? $0.grammar : .optional($0.grammar) })
            : .permutation(parts.map { Grammar.Part($0.grammar, isRequired: $0.isRequired) }, separator: "")
    }

    /// The schema gives each text its type. Where it allows a string and something else, the other comes first.
    private static func arguments(from texts: [(key: String, text: String)], of tool: OfferedTool) throws -> JSON {
        let members = try tool.grammar().objectForms.flatMap(\.members)
        let schema = try Schema.cached(tool.parameters)
        func faultCount(_ arguments: JSON.Object) -> Int { schema.violations(in: .object(arguments)).count }
        var arguments = JSON.Object(texts.map { ($0.key, JSON.string($0.text)) })
        for (key, text) in texts {
            let types: Types = members.filter { $0.name == key }.reduce([]) { $0.union($1.value.types) }
            guard types != .string, let value = pythonConstants[text] ?? (try? JSON(parsing: text)), value.string == nil
            else { continue }
            var typed = arguments
            typed[key] = value
            if !types.contains(.string) || faultCount(typed) <= faultCount(arguments) { arguments = typed }
        }
        return .object(arguments)
    }
}
