import TenonJSON
package import TenonSession

extension Case {
    /// Ends a case with inline tools. Their session throws it from `onToolCall`, which sees invalid calls too.
    package struct FirstReply: Error {
        package init() {}
    }

    /// Runs and scores the case in a new session that has its instructions and inline tools.
    ///
    /// An error fails the case and is part of its result. Only cancellation is thrown.
    package func run(in session: LanguageModelSession) async throws -> CaseResult {
        let start: ContinuousClock.Instant = .now
        var result = CaseResult(id: id, category: category)
        var entries: [Transcript.Entry] = []
        session.transcriptErrorHandlingPolicy = .preserveTranscript
        for prompt in prompts where result.error == nil {
            entries += try await takeTurn(prompt, in: session, result: &result)
        }
        result.seconds = start.duration(to: .now).seconds

        let transcript: StructuredTranscript = entries.structuredTranscript
        let definitions: [Transcript.ToolDefinition] = session.transcript.instructions?.toolDefinitions ?? []
        var outputs: [Transcript.ToolOutput] = inlineTools == nil ? transcript.toolOutputs : []
        for call in transcript.toolCalls {
            let output: Transcript.ToolOutput? = outputs.firstIndex { $0.id == call.id }.map { outputs.remove(at: $0) }
            result.calls.append(Self.json(call, output: output))
            if output?.isFailure != false, !Self.isValid(call, among: definitions) { result.invalidCalls += 1 }
        }
        result.usage = Self.json(session.usage)
        result.faults = faults(calls: transcript.toolCalls, answer: result.answer)
        // A call that was cut off is dropped, which must not pass for the choice to make none.
        if inlineTools != nil, result.flaws.contains(Flaw.length.rawValue), result.answer.isEmpty {
            result.faults.append("the token limit cut the reply off")
        }
        result.passed = isScored ? result.faults.isEmpty && result.error == nil : nil
        return result
    }

    private func takeTurn(_ prompt: String, in session: LanguageModelSession, result: inout CaseResult) async throws
        -> [Transcript.Entry]
    {
        do {
            let response: LanguageModelSession.Response<String> = try await session.respond(to: prompt)
            result.answer = response.content
            let madeCalls: Bool = !response.transcriptEntries.structuredTranscript.toolCalls.isEmpty
            if inlineTools == nil || response.stop == .length,
                let flaw = Flaw(answer: response.content, stop: response.stop, madeCalls: madeCalls)
            {
                result.flaws.append(flaw.rawValue)
            }
            return Array(response.transcriptEntries)
        } catch {
            try Task.checkCancellation()
            let cause: any Error = (error as? LanguageModelSession.ToolCallError)?.underlyingError ?? error
            result.answer = ""
            result.error = cause is FirstReply ? nil : error.message
            return session.transcript.reversed().prefix { !$0.isPrompt }.reversed()
        }
    }

    private static func isValid(_ call: Transcript.ToolCall, among tools: [Transcript.ToolDefinition]) -> Bool {
        tools.contains { tool in
            tool.name == call.toolName && (try? tool.parameters.faults(in: call.arguments.json) == nil) == true
        }
    }

    private static func json(_ call: Transcript.ToolCall, output: Transcript.ToolOutput?) -> JSON {
        [
            "name": .string(call.toolName), "arguments": call.arguments.json,
            output?.isFailure == true ? "error" : "output": output.map { .string($0.description) },
        ]
    }

    private static func json(_ usage: LanguageModelSession.Usage) -> JSON {
        [
            "prompt_tokens": JSON(usage.input.totalTokenCount), "cached_tokens": JSON(usage.input.cachedTokenCount),
            "generated_tokens": JSON(usage.output.totalTokenCount),
            "forward_passes": usage.metadata[MetadataKey.forwardPasses]?.json,
        ]
    }
}
