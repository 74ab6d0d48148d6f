import Synchronization
import TenonJSON
import TenonSDK
import TenonSupport

/// The state of a running turn. Nothing enters it that its journal has not stored.
final class TurnLog: Sendable {
    /// The call of another turn that started this one's session.
    struct Parent: Sendable {
        let log: TurnLog
        let call: String
    }

    let parent: Parent?
    private let observer: Mutex<LanguageModelSession.ChangeObserver?>
    private let prompt: Transcript.Prompt
    private let journal: (any Journal)?
    private let properties: SessionPropertyValues
    private let current: Mutex<(state: TurnState?, isOpen: Bool)>

    /// Continues `state`, if there is one.
    init(prompt: Transcript.Prompt, state: TurnState?, of session: LanguageModelSession) {
        self.prompt = prompt
        journal = session.journal
        properties = session.properties
        parent = session.read(\.parent)
        observer = Mutex(session.changeObserver)
        current = Mutex((state, true))
    }

    var state: TurnState? { current.withLock { $0.state } }
    var calls: [TurnState.Call] { state?.calls ?? [] }

    func begin() async throws { try await record(.began(prompt, properties: properties.shared)) }

    func finish(_ call: Int, with output: Transcript.ToolOutput) async throws {
        guard calls[call].output == nil else { return }
        if let change = state?.recordedChange(calls[call].id), change.outcome == .unknown {
            try await record(change.ended(with: output))
        }
        try await record(.finished(call: call, output, properties: properties.shared))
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

    /// The state is read under the lock, so that the observer never gets an older one after a newer.
    func tellObserver() async throws {
        try await offPool { [self] in try observer.withLock { if let state { try $0?(state) } } }
    }

    /// Ends the log, and returns the turn's state unless it was answered.
    func close() -> TurnState? {
        current.withLock {
            $0.isOpen = false
            return $0.state?.isAnswered == true ? nil : $0.state
        }
    }
}
