package import TenonJSON
package import TenonSDK
import TenonSchema
import TenonSupport

/// A call that the model wrote, checked against the tools on offer and their schemas before anything runs.
struct PendingCall: Sendable {
    let call: Transcript.ToolCall
    let tool: (any Tool)?
    /// Why the call must not run, worded for the model.
    var refusal: String?

    init(_ written: ModelReply.Call, tools: [any Tool]) throws {
        let tool: (any Tool)? = tools.first { $0.name == written.name }
        let arguments = Result {
            written.arguments.allSatisfy(\.isWhitespace) ? [:] : try JSON(parsing: written.arguments)
        }
        self.tool = tool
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
            refusal = try tool.parameters.faults(in: arguments).map { "The arguments are not valid. \($0)" }
        }
    }

    /// Runs the tool. Only an error that should end the turn is thrown.
    func run() async throws -> Transcript.ToolOutput {
        guard let tool, refusal == nil else { return failure(refusal ?? "") }
        try Task.checkCancellation()
        do {
            let output: Prompt = try await tool.call(content: call.arguments)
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
    /// The first few ways in which a value breaks the schema, or `nil` if it breaks none.
    package func faults(in value: JSON) throws -> String? {
        do {
            let violations: [Violation] = try Schema(json).violations(in: value)
            return violations.isEmpty ? nil : violations.prefix(5).map(\.description).joined(separator: "\n")
        } catch {
            throw LanguageModelError.unsupportedGenerationGuide(
                .init(schemaName: name, debugDescription: error.message))
        }
    }
}
