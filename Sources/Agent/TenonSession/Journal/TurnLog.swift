import Synchronization
import TenonJSON
import TenonSDK

/// The state of a running turn. Nothing enters it that its journal has not stored.
final class TurnLog: Sendable {
    private let prompt: Transcript.Prompt
    private let journal: (any Journal)?
    private let properties: SessionPropertyValues
    private let current: Mutex<(state: TurnState?, isOpen: Bool)>

    /// Continues `state`, if there is one.
    init(prompt: Transcript.Prompt, state: TurnState?, journal: (any Journal)?, properties: SessionPropertyValues) {
        self.prompt = prompt
        self.journal = journal
        self.properties = properties
        current = Mutex((state, true))
    }

    var state: TurnState? { current.withLock { $0.state } }
    var calls: [TurnState.Call] { state?.calls ?? [] }

    func begin() async throws { try await record(.began(prompt, properties: properties.shared)) }

    func finish(_ call: Int, with output: Transcript.ToolOutput) async throws {
        if calls[call].output == nil { try await record(.finished(call: call, output, properties: properties.shared)) }
    }

    func answer(with entries: [Transcript.Entry]) async throws {
        try await record(.answered(entries, properties: properties.shared))
    }

    /// Throws once the turn is over, which keeps an abandoned task from starting a call.
    func record(_ event: JournalRecord.Event) async throws {
        guard current.withLock({ $0.isOpen }) else { throw CancellationError() }
        let record = JournalRecord(turn: prompt.id, event: event)
        try await journal?.append(record)
        current.withLock { if $0.state?.apply(record) == nil { $0.state = TurnState(beginningWith: record) } }
    }

    /// Ends the log, and returns the turn's state unless it was answered.
    func close() -> TurnState? {
        current.withLock {
            $0.isOpen = false
            return $0.state?.isAnswered == true ? nil : $0.state
        }
    }
}
