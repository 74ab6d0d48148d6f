import TenonSDK
import TenonSupport

/// The calls of one reply while they run. They run together unless one changes something, when their order matters.
struct Round {
    private let calls: [(position: Int, checked: CheckedCall)]
    private let log: TurnLog
    private let deadline: ContinuousClock.Instant
    private var tasks: [Task<Transcript.ToolOutput, any Error>] = []

    /// Starts the calls that have no output yet. `positions` are theirs among all of the turn's calls.
    init(
        _ calls: [CheckedCall], at positions: Range<Int>, of session: CallingSession, log: TurnLog,
        deadline: ContinuousClock.Instant
    ) {
        self.calls = Array(zip(positions, calls))
        self.log = log
        self.deadline = deadline
        let isOrdered = calls.contains(where: \.changesState)
        for (position, checked) in self.calls {
            let predecessor = isOrdered ? tasks.last : nil
            let task = Task {
                let earlier = await predecessor?.result
                if let output = log.calls[position].output { return output }
                guard .now < deadline else { return checked.call.failure("The deadline passed before the tool ran.") }
                _ = try earlier?.get()
                let output = try await session.run(checked, at: position)
                try await log.finish(position, with: output)
                return output
            }
            tasks.append(task)
        }
    }

    /// Waits for one call. At the deadline it is abandoned.
    func output(at index: Int) async throws -> Transcript.ToolOutput {
        let (position, checked) = calls[index]
        let output =
            try await tasks[index].value(by: deadline)
            ?? checked.call.failure("The deadline passed before the tool finished. \(ToolFailure.unknownOutcome)")
        try await log.finish(position, with: output)
        return output
    }

    func cancel() { for task in tasks { task.cancel() } }
}
