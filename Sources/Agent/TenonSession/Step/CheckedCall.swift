import TenonJSON
package import TenonSDK
package import TenonSchema
import TenonSupport

/// A call that the model wrote, checked against the tools on offer and their schemas before anything runs.
package struct CheckedCall: Sendable {
    package let call: Transcript.ToolCall
    /// The tool that it names, if there is one.
    package let tool: (any Tool)?
    /// Why the call must not run, worded for the model.
    package var refusal: String?

    init(_ written: ModelReply.Call, tools: [any Tool]) throws {
        let arguments = Result { try written.arguments() }
        tool = tools.first { $0.name == written.name }
        call = Transcript.ToolCall(
            id: written.id, metadata: written.metadata, toolName: written.name,
            arguments: GeneratedContent(exactly: (try? arguments.get()) ?? [:]))
        switch (tool, arguments) {
        case (nil, _):
            refusal =
                "There is no tool named '\(written.name)'. The tools are: \(tools.map(\.name).joined(separator: ", "))."
        case (_, .failure(let error)):
            refusal = "The arguments are not valid JSON: \(error)."
        case (let tool?, .success(let arguments)):
            refusal = try tool.parameters.compiled().refusal(ofArguments: arguments)
        }
    }

    /// Runs the tool. Only an error that should end the turn is thrown.
    func run() async throws -> Transcript.ToolOutput {
        guard let tool, refusal == nil else { return failure(refusal ?? "") }
        try Task.checkCancellation()
        do {
            let output = try await tool.call(content: call.arguments)
            return Transcript.ToolOutput(id: call.id, toolName: call.toolName, segments: .init(output.parts))
        } catch let error as ToolFailure {
            return failure(error.message)
        } catch {
            throw LanguageModelSession.ToolCallError(tool: tool, underlyingError: error)
        }
    }

    func failure(_ message: String) -> Transcript.ToolOutput {
        Transcript.ToolOutput(id: call.id, toolName: call.toolName, segments: .init(text: message), isFailure: true)
    }
}

extension GenerationSchema {
    /// The schema ready for validating.
    package func compiled() throws(LanguageModelError) -> Schema {
        do {
            return try Schema.cached(json)
        } catch {
            throw .unsupportedGenerationGuide(.init(schemaName: name, debugDescription: error.message))
        }
    }
}
