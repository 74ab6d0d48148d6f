import TenonEngine
import TenonGrammar
import TenonJSON
import TenonSupport

/// A call as a plain line: `Call: tide {"port": "Oban"}`.
struct StepCallSyntax: CallSyntax {
    static let label: String = "Call:"

    let allowsParallelCalls: Bool = false
    let opening: Prose.Stop = .atStart(label)

    func grammar(for tools: [OfferedTool], vocabulary: Vocabulary) throws -> Grammar {
        let bodies: [Grammar] = try tools.map {
            .sequence([.literal(" \($0.name) "), .value(try $0.grammar(), .spacedJSON)])
        }
        // One token often spells the last brace and the line's end. Without it, the model would add arguments instead.
        return .sequence([.literal(Self.label), .choice(bodies), .optional("\n")])
    }

    func call(from text: String, tools: [OfferedTool]) throws -> Call {
        for tool in tools {
            let start = "\(Self.label) \(tool.name) ".utf8
            guard text.utf8.starts(with: start), let arguments = try? JSON(parsing: text.utf8.dropFirst(start.count))
            else { continue }
            return Call(name: tool.name, arguments: arguments)
        }
        throw TenonError(unreadableCall: text)
    }

    func text(of call: Call) -> String { "\(Self.label) \(call.name) \(call.arguments.text(.spaced))" }
}
