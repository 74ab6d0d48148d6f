import TenonSDK
import TenonSupport

/// The calls of one reply while they run. They run together unless one changes something, when their order matters.
struct Round {
    private let calls: [CheckedCall]
    private let deadline: ContinuousClock.Instant
    private var tasks: [Task<Transcript.ToolOutput, any Error>] = []

    /// Starts the calls.
    init(
        _ calls: [CheckedCall], of session: CallingSession, turn: Int, deadline: ContinuousClock.Instant, trace: Trace?
    ) {
        self.calls = calls
        self.deadline = deadline
        let isOrdered = calls.contains { $0.tool?.changesState == true }
        for checked in calls {
            let predecessor = isOrdered ? tasks.last : nil
            let task = Task {
                let earlier = await predecessor?.result
                let start = ContinuousClock.now
                guard start < deadline else { return checked.failure("The deadline passed before the tool ran.") }
                _ = try earlier?.get()
                do {
                    let output = try await session.run(checked, inTurn: turn)
                    trace?.record(checked.call, output: output, since: start)
                    return output
                } catch {
                    trace?.record(checked.call, output: checked.failure(error.message), since: start)
                    throw error
                }
            }
            tasks.append(task)
        }
    }

    /// Waits for one call. At the deadline it is abandoned.
    func output(at index: Int) async throws -> Transcript.ToolOutput {
        try await tasks[index].value(by: deadline)
            ?? calls[index].failure("The deadline passed before the tool finished, so its outcome is unknown.")
    }

    func cancel() { for task in tasks { task.cancel() } }
}
