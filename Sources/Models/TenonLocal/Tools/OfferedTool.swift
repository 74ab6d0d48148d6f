import Synchronization
import TenonGrammar
import TenonJSON
import TenonSDK
import TenonSchema
import TenonSession
import TenonSupport

/// A tool that the model may call.
struct OfferedTool: Sendable {
    let name: String
    let description: String
    /// The schema of its arguments.
    let parameters: JSON
    let changesState: Bool
    /// The instructions of its plugin or server.
    let advice: String
    let workedExamples: [WorkedExample]
    let isLookup: Bool
    private let showsParameters: Bool

    init(_ definition: Transcript.ToolDefinition) {
        name = definition.name
        changesState = definition.changesState
        advice = definition.advice
        workedExamples = definition.traits.workedExamples
        isLookup = definition.traits.isLookup
        description = definition.description
        parameters = definition.parameters.json.asArguments
        showsParameters = definition.includesSchemaInInstructions
    }

    /// The schema of its arguments, as a prompt shows it.
    var shownParameters: JSON { showsParameters ? parameters.forPrompt : ["type": "object", "properties": [:]] }

    /// What a prompt says about it, in the shape that chat templates expect.
    var definition: JSON { .function(name: name, description: description, parameters: shownParameters) }

    /// Whether a text has its name as a word of its own.
    func isNamed(in text: String) -> Bool {
        text.ranges(of: name).contains { range in
            [text[..<range.lowerBound].last, text[range.upperBound...].first].allSatisfy { $0?.isLetter != true }
        }
    }

    func grammar() throws -> ValueGrammar {
        try ValueGrammar(generating: parameters, name: name, owner: "the tool '\(name)'")
    }
}

extension ValueGrammar {
    private static let compiled = Mutex(BoundedCache<String, ValueGrammar>())

    /// The values of a schema that a model should write. `owner` says whose schema it is, for errors.
    init(generating schema: JSON, name: String, owner: String) throws(LanguageModelError) {
        let key = schema.text()
        do {
            let grammar =
                try Self.compiled.withLock { $0[key] }
                ?? ValueGrammar(Schema.cached(schema), undeclaredProperties: .omitted)
            Self.compiled.withLock { $0[key] = grammar }
            self = grammar
        } catch {
            throw .unsupportedGenerationGuide(
                .init(schemaName: name, debugDescription: "Nothing can be generated for \(owner). \(error)"))
        }
    }
}
