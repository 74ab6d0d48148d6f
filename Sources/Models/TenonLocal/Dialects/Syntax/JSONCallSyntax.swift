import TenonEngine
import TenonGrammar
import TenonJSON
import TenonSupport
import TenonTemplate

/// A call as a JSON object that holds the tool's name and its arguments.
struct JSONCallSyntax: CallSyntax {
    /// Each call between tags, as Qwen2.5, Qwen3 and Granite 4 write it.
    static let hermes = JSONCallSyntax(argumentsKey: "arguments", tags: ("<tool_call>", "</tool_call>"))
    /// A message that is one call and nothing else.
    static let llama = JSONCallSyntax(argumentsKey: "parameters", tags: nil)
    /// An element of the array that SmolLM2 writes.
    static let element = JSONCallSyntax(argumentsKey: "arguments", tags: nil)

    private static let start: String = #"{"name":"#

    private let argumentsKey: String
    private let tags: (open: String, close: String)?

    private var before: String { tags.map { "\($0.open)\n" } ?? "" }
    private var after: String { tags.map { "\n\($0.close)" } ?? "" }

    var allowsParallelCalls: Bool { tags != nil }
    var opening: Prose.Stop { tags.map { .at([$0.open]) } ?? .atStart(Self.start) }

    /// Without tags, only the tool's name tells a call from an answer whose first property is `name`.
    func openers(of tools: [OfferedTool]) -> [String] {
        tags == nil ? tools.map { "\(Self.start) \(JSON.string($0.name))" } : opening.texts
    }

    func grammar(for tools: [OfferedTool], vocabulary: Vocabulary) throws -> Grammar {
        let bodies: [Grammar] = try tools.map {
            .sequence([
                .literal("\(JSON.string($0.name)), \"\(argumentsKey)\": "), .value(try $0.grammar(), .spacedJSON),
            ])
        }
        return .sequence([
            Grammar(trusted: "\(before)\(Self.start) ", vocabulary: vocabulary), .choice(bodies),
            Grammar(trusted: "}\(after)", vocabulary: vocabulary),
        ])
    }

    func call(from text: String, tools: [OfferedTool]) throws -> Call {
        let body: JSON? = try? JSON(parsing: text.utf8.dropFirst(before.utf8.count).dropLast(after.utf8.count))
        guard let name = body?["name"]?.string, let arguments = body?[argumentsKey] else {
            throw TenonError(unreadableCall: text)
        }
        return Call(name: name, arguments: arguments)
    }

    func text(of call: Call) -> String { markedText(of: call).string }

    /// The call with its tags as markup, so that they become the markers that the model wrote.
    func markedText(of call: Call) -> MarkedText {
        let body: JSON = ["name": .string(call.name), argumentsKey: call.arguments]
        return MarkedText(markup: before) + MarkedText(data: body.text(.spaced)) + MarkedText(markup: after)
    }
}
