import Synchronization
import TenonAgents
import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSession

/// The one session in which all calls from forms run, so that a plugin keeps its state between them.
final class FormSession: Sendable {
    private let identity = ToolEnvironment.SessionIdentity()
    private let properties = SessionPropertyValues()
    private let turns = Atomic(0)

    /// Runs `work` as a turn of its own, which picks up a rebuilt plugin.
    func run<Value>(
        asking model: any LanguageModel, plan: JSON? = nil, keepUndo: @escaping @Sendable (JSON) -> Void = { _ in },
        work: () async throws -> Value
    ) async rethrows -> Value {
        var services = HostServices(properties: properties) { prompt, instructions, limit in
            let response = try await LanguageModelSession(model: model, instructions: instructions).respond(
                to: prompt, options: GenerationOptions(maximumResponseTokens: limit))
            guard response.stop == .answered else { throw ToolFailure("The model's reply was cut off.") }
            return response.content
        }
        (services.plan, services.keepUndo) = (plan, keepUndo)
        let environment = ToolEnvironment(
            session: identity, turn: turns.add(1, ordering: .relaxed).newValue, request: services.serve)
        return try await ToolEnvironment.$current.withValue(environment, operation: work)
    }
}

/// What one call from a form leaves behind.
private final class FormCall: Sendable {
    let plan = Mutex<JSON?>(nil)
    let undoRecords = Mutex<[JSON]>([])
}

extension Workbench {
    /// Makes a call from a form. Its arguments come as text, so that a number keeps its digits.
    func call(_ request: JSONReader, for visit: Visit) async throws {
        await team.refreshPlugins()
        let name = try request.required("tool").string()
        guard let tool = team.members[0].tools.first(where: { $0.name == name }) else {
            throw Rejection(404, "tool_not_found", "There is no tool named '\(name)'.")
        }
        let arguments = try Self.json(in: request.required("arguments").string().utf8)
        if let refusal = try tool.parameters.compiled().refusal(ofArguments: arguments) {
            throw Rejection(400, "invalid_value", refusal)
        }
        let call = Transcript.ToolCall(
            id: Transcript.ToolCall.makeID(), toolName: name, arguments: GeneratedContent(exactly: arguments))
        let state = FormCall()
        if tool.changesState, let refusal = try await refusal(of: call, to: tool, state: state, for: visit) {
            return visit.send(["result": ["error": .string(refusal)]])
        }

        let deed = Deed(trace: Trace()) { [self] in try await undo(state, by: tool) }
        keep(deed)
        let progress = ProgressObserver {
            visit.send(["progress": .string($0.message), "fraction": $0.fraction.map { JSON($0) }])
        }
        let start: ContinuousClock.Instant = .now
        var parts: [MessagePart]
        var isFailure = false
        do {
            parts = try await ProgressObserver.$current.withValue(progress) {
                try await forms.run(asking: team.members[0].model, plan: state.plan.withLock { $0 }) { record in
                    state.undoRecords.withLock { $0.append(record) }
                    // The page learns of it now, since it hears nothing more of a call that it cancels.
                    visit.send(["undoable": .string(deed.id)])
                } work: {
                    try await tool.call(content: call.arguments).parts
                }
            }
        } catch {
            try Task.checkCancellation()
            (parts, isFailure) = ([.text(error.message)], true)
        }
        let output = Transcript.ToolOutput(
            id: call.id, toolName: name, segments: [.text(.init(content: parts.text))], isFailure: isFailure)
        deed.trace.record(call, of: tool, output: output, since: start)
        let images: [JSON] = parts.compactMap(\.embeddedImage).map { .string("data:\($0.type);base64,\($0.data)") }
        let result: JSON = [
            "id": .string(deed.id), isFailure ? "error" : "output": .string(parts.text), "images": .array(images),
            "seconds": JSON((.now - start).seconds),
        ]
        visit.send(["result": result])
    }

    private func refusal(of call: Transcript.ToolCall, to tool: any Tool, state: FormCall, for visit: Visit)
        async throws
        -> String?
    {
        let pending = LanguageModelSession.PendingCall(call, isRepeat: false) { [self] in
            let preview = try await forms.run(asking: team.members[0].model) {
                try await tool.preview(content: call.arguments)
            }
            state.plan.withLock { $0 = preview?.plan?.json }
            return preview
        }
        do {
            return try await approve(pending, by: team, for: visit).reason
        } catch let failure as ToolFailure {
            return failure.message
        }
    }

    private func undo(_ call: FormCall, by tool: any Tool) async throws -> (succeeded: Bool, messages: [String]) {
        var messages: [String] = []
        while let record = call.undoRecords.withLock({ $0.last }) {
            do {
                let message = try await forms.run(asking: model) {
                    try await tool.undo(content: GeneratedContent(exactly: record))
                }
                messages.append(message)
            } catch {
                return (false, messages + [error.message])
            }
            call.undoRecords.withLock { _ = $0.popLast() }
        }
        return (true, messages)
    }
}
