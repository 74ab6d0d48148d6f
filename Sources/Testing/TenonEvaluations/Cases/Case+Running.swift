import TenonJSON
import TenonSchema
package import TenonSession

extension Case {
    /// Runs and scores the case in a new session that has its instructions and inline tools.
    ///
    /// An error fails the case and is part of its result. Only cancellation is thrown.
    package func run(
        in session: LanguageModelSession, options: GenerationOptions = GenerationOptions(),
        metadata: [String: any ConvertibleToGeneratedContent] = [:]
    )
        async throws -> CaseResult
    {
        let start = ContinuousClock.now
        var result = CaseResult(id: id, category: category)
        var calls: [Transcript.ToolCall] = []
        do {
            if inlineTools == nil {
                var entries: [Transcript.Entry] = []
                defer { calls = Self.recordCalls(among: entries, of: session, in: &result) }
                try await takeTurns(
                    in: session, options: options, metadata: metadata, entries: &entries, result: &result)
            } else {
                calls = try await takeFirstStep(in: session, result: &result)
            }
        } catch {
            try Task.checkCancellation()
            result.answer = ""
            result.error = error.message
        }
        result.seconds = start.duration(to: .now).seconds
        result.faults = faults(calls: calls, answer: result.answer) + result.faults
        result.passed = isScored ? result.faults.isEmpty && result.error == nil : nil
        return result
    }

    /// Inline tools cannot run, so the model's first reply is all there is to score.
    private func takeFirstStep(in session: LanguageModelSession, result: inout CaseResult) async throws
        -> [Transcript.ToolCall]
    {
        let step = try await session.firstStep(answering: prompts[0])
        result.usage = step.reply.usage.json
        if case .answer(let text) = step.outcome { result.answer = text }
        if step.reply.wasCutOff {
            result.flaws.append(Flaw.length.rawValue)
            // A call that was cut off is dropped, which must not pass for the choice to make none.
            if result.answer.isEmpty { result.faults.append("the token limit cut the reply off") }
        }
        guard case .calls(let calls) = step.outcome else { return [] }
        result.calls = calls.map { $0.call.json(output: nil) }
        result.invalidCalls = calls.count { $0.refusal != nil }
        return calls.map(\.call)
    }

    private func takeTurns(
        in session: LanguageModelSession, options: GenerationOptions,
        metadata: [String: any ConvertibleToGeneratedContent],
        entries: inout [Transcript.Entry], result: inout CaseResult
    ) async throws {
        session.transcriptErrorHandlingPolicy = .preserveTranscript
        for prompt in prompts {
            // The turn's own entries, which a failure leaves too, and which a later summary may replace.
            defer { entries += session.transcript.reversed().prefix { !$0.isPrompt }.reversed() }
            let response = try await session.respond(to: prompt, options: options, metadata: metadata)
            result.answer = response.content
            let madeCalls = !response.transcriptEntries.structuredTranscript.toolCalls.isEmpty
            if let flaw = Flaw(answer: response.content, stop: response.stop, madeCalls: madeCalls) {
                result.flaws.append(flaw.rawValue)
            }
        }
    }

    private static func recordCalls(
        among entries: [Transcript.Entry], of session: LanguageModelSession, in result: inout CaseResult
    )
        -> [Transcript.ToolCall]
    {
        let transcript = entries.structuredTranscript
        let tools = session.transcript.instructions?.toolDefinitions ?? []
        var outputs = transcript.toolOutputs
        for call in transcript.toolCalls {
            let output = outputs.firstIndex { $0.id == call.id }.map { outputs.remove(at: $0) }
            result.calls.append(call.json(output: output))
            let schema = try? tools.first { $0.name == call.toolName }?.parameters.compiled()
            if output?.isFailure != false, schema?.accepts(call.arguments.json) != true { result.invalidCalls += 1 }
        }
        result.usage = session.usage.json
        return transcript.toolCalls
    }
}
