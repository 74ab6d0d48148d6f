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
        let call = Transcript.ToolCall(
            id: written.id, metadata: written.metadata, toolName: written.name,
            arguments: GeneratedContent(exactly: (try? arguments.get()) ?? [:]))
        try self.init(call, arguments: arguments, tools: tools)
    }

    /// A call that an earlier process recorded.
    init(_ call: Transcript.ToolCall, tools: [any Tool]) throws {
        try self.init(call, arguments: .success(call.arguments.json), tools: tools)
    }

    private init(_ call: Transcript.ToolCall, arguments: Result<JSON, any Error>, tools: [any Tool]) throws {
        self.call = call
        tool = tools.first { $0.name == call.toolName }
        switch (tool, arguments) {
        case (nil, _):
            refusal =
                "There is no tool named '\(call.toolName)'. The tools are: \(tools.map(\.name).joined(separator: ", "))."
        case (_, .failure(let error)):
            refusal = "The arguments are not valid JSON: \(error)."
        case (let tool?, .success(let arguments)):
            refusal = try tool.parameters.compiled().refusal(ofArguments: arguments)
        }
    }

    var changesState: Bool { tool?.changesState == true }

    /// Runs the tool. Only an error that should end the turn is thrown.
    func run() async throws -> Transcript.ToolOutput {
        guard let tool, refusal == nil else { return call.failure(refusal ?? "") }

        do {
            let output = try await tool.call(content: call.arguments)
            return Transcript.ToolOutput(id: call.id, toolName: call.toolName, segments: .init(output.parts))
        } catch let error as ToolFailure {
            return call.failure(error.message)
        } catch {
            throw LanguageModelSession.ToolCallError(tool: tool, underlyingError: error)
        }
    }

    /// Has the tool say what the call would do. A `ToolFailure` means that it would fail.
    @Sendable func preview() async throws -> ToolPreview? {
        guard let tool else { return nil }
        do {
            return try await tool.preview(content: call.arguments)
        } catch let error where !(error is ToolFailure) {
            throw LanguageModelSession.ToolCallError(tool: tool, underlyingError: error)
        }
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
