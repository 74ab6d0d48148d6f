import Foundation
import Synchronization
import TenonJSON
import TenonSDK
import TenonSession
import TenonSupport
import TestSupport

@testable import TenonLocal

/// A chat template among the fixtures. Each has the shape of one family's, and none of its wording.
func template(_ name: String) throws -> String {
    try TextFile(Repository.root.appending(path: "Tests/Models/TenonLocalTests/Fixtures/\(name).jinja")).text
}

extension ScriptedEngine {
    convenience init(_ name: String, script: @escaping @Sendable (_ prompt: String) -> String) throws {
        self.init(ToyTokenizer(template: try template(name)), script: script)
    }

    func model(_ configure: (inout LocalLanguageModel.Configuration) -> Void = { _ in }) throws -> LocalLanguageModel {
        var configuration = LocalLanguageModel.Configuration(model: UUID().uuidString)
        configure(&configuration)
        let loaded = try LoadedModel(engine: self, path: "script.gguf", configuration: configuration)
        return LocalLanguageModel(host: ModelHost(configuration, model: loaded))
    }
}

struct Tide: AdvisedTool {
    @Generable struct Arguments { let port: String }

    static let call = #"{"name": "tide", "arguments": {"port": "Oban"}}"#
    static let block = "<tool_call>\n\(call)\n</tool_call>"

    let name = "tide"
    let description = "The time of high water."
    var output = "HIGH AT SIX"
    var advice = ""
    var traits = ToolTraits()

    func call(arguments: Arguments) async throws -> String {
        guard arguments.port != "Atlantis" else { throw ToolFailure("NO SUCH PORT") }
        return output
    }
}

/// A tool with any schema.
struct Stub: Tool {
    var name = "note"
    var description = "Takes a note."
    var schema: JSON = [:]
    var changesState = false

    var parameters: GenerationSchema { GenerationSchema(document: schema) }

    func call(arguments: GeneratedContent) async throws -> String { "NOTED" }
}

@Generable struct Person: Equatable {
    let name: String
    let age: Int
}

extension LanguageModelSession {
    /// The calls of each round.
    var rounds: [[Call]] {
        transcript.compactMap {
            guard case .toolCalls(let calls) = $0 else { return nil }
            return calls.map { Call(name: $0.toolName, arguments: $0.arguments.json) }
        }
    }
}

extension LanguageModelSession.Usage {
    subscript(key: String) -> Int { metadata[key]?.json.int ?? -1 }
}

extension Call {
    static func tide(_ port: String) -> Call { Call(name: "tide", arguments: ["port": .string(port)]) }
}
