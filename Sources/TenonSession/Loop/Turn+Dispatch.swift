import TenonSDK

extension Turn {
    /// Runs one round of calls, and adds them and their outputs to the transcript in the order written.
    nonisolated(nonsending) func dispatch(_ calls: [PendingCall], entryID: String) async throws
        -> [(call: Transcript.ToolCall, output: Transcript.ToolOutput)]
    {
        append(.toolCalls(.init(id: entryID, calls.map(\.call))))
        var approved: [PendingCall] = []
        for call in calls { approved.append(try await announce(call)) }

        let deadline: ContinuousClock.Instant = ledger.deadline(guards)
        let tasks: [Task<Transcript.ToolOutput, any Error>] = start(approved, before: deadline)
        defer { for task in tasks { task.cancel() } }
        var round: [(call: Transcript.ToolCall, output: Transcript.ToolOutput)] = []
        for (pending, task) in zip(approved, tasks) {
            let output: Transcript.ToolOutput =
                try await task.value(by: deadline)
                ?? pending.failure("The deadline passed before the tool finished, so its outcome is unknown.")
            append(.toolOutput(output))
            round.append((pending.call, output))
            try await fire(.toolOutput(pending.call, output))
        }
        return round
    }

    private nonisolated(nonsending) func announce(_ pending: PendingCall) async throws -> PendingCall {
        var pending: PendingCall = pending
        do {
            try await fire(.toolCall(pending.call))
        } catch let failure as ToolFailure {
            pending.refusal = pending.refusal ?? failure.message
        } catch {
            throw pending.tool.map { LanguageModelSession.ToolCallError(tool: $0, underlyingError: error) } ?? error
        }
        return pending
    }

    /// Calls run together, unless one changes something: then the model's order matters.
    private func start(_ calls: [PendingCall], before deadline: ContinuousClock.Instant) -> [Task<
        Transcript.ToolOutput, any Error
    >] {
        let isOrdered: Bool = calls.contains { $0.tool?.changesState == true }
        let services = SessionServices(session: session, model: profile.model, guards: guards)
        var tasks: [Task<Transcript.ToolOutput, any Error>] = []
        for pending in calls {
            tasks.append(
                Task { [predecessor = isOrdered ? tasks.last : nil, trace = session.trace, number] in
                    let earlier: Result<Transcript.ToolOutput, any Error>? = await predecessor?.result
                    let start: ContinuousClock.Instant = .now
                    guard start < deadline else { return pending.failure("The deadline passed before the tool ran.") }
                    _ = try earlier?.get()
                    do {
                        let output: Transcript.ToolOutput = try await services.offer(inTurn: number, to: pending.run)
                        trace?.record(pending.call, output: output, since: start)
                        return output
                    } catch {
                        trace?.record(pending.call, output: pending.failure(error.message), since: start)
                        throw error
                    }
                })
        }
        return tasks
    }
}
