public import Observation
import Synchronization
public import TenonSDK

/// A conversation with a model, and the loop that runs the tools that it calls.
///
/// ```swift
/// let session = LanguageModelSession(tools: [Tide()], instructions: "You help sailors.")
/// print(try await session.respond(to: "When is high water at Oban?").content)
/// ```
public final class LanguageModelSession: Observable, @unchecked Sendable {
    struct State {
        var transcript: Transcript
        var usage: Usage = .zero
        var isResponding: Bool = false
        /// Whether something tried to write the transcript during this turn.
        var wasDisturbed: Bool = false
        var turnCount: Int = 0
        var profileIdentity: ResolvedProfile.Identity = []
        var profileName: String = ""
        var activations: [Activation] = []
        var errorPolicy: TranscriptErrorHandlingPolicy?
        var guards = LoopGuards()
        var looksUp: Bool = true
        var trace: Trace?
        var journal: (any Journal)?
        var changeObserver: ChangeObserver?
        var parent: TurnLog.Parent?
        var unfinishedTurn: TurnState?
        var approver: Approver?
    }

    /// The state that this session's profiles, hooks and tools share.
    public let properties = SessionPropertyValues()

    let identity = ToolEnvironment.SessionIdentity()
    /// How many sessions this one is a child of.
    let depth: Int

    /// The one member that is not `Sendable`. It was sent to the session, and its body has no side effects.
    private let profile: () -> ResolvedProfile
    private let state: Mutex<State>
    private let registrar = ObservationRegistrar()

    init(transcript: Transcript, depth: Int = 0, profile: @escaping () -> ResolvedProfile) {
        state = Mutex(State(transcript: transcript))
        self.depth = depth
        self.profile = profile
        properties[HistoryAccess.self] = HistoryAccess(session: self)
    }

    /// The conversation so far. Write it only between turns: a write during one is ignored, and fails that turn.
    public var transcript: Transcript {
        get { observe(\.transcript, \.transcript) }
        set { editTranscript(duringTurn: false) { $0 = newValue } }
    }

    /// Whether a turn is in progress.
    public var isResponding: Bool { observe(\.isResponding, \.isResponding) }

    /// The tokens that all of the session's requests have consumed.
    public var usage: Usage { observe(\.usage, \.usage) }

    /// What a failed turn does to the transcript, unless the profile says. `nil` undoes the turn.
    public var transcriptErrorHandlingPolicy: TranscriptErrorHandlingPolicy? {
        get { read(\.errorPolicy) }
        set { update { $0.errorPolicy = newValue } }
    }

    /// The limits on each turn, unless the profile sets others.
    public var guards: LoopGuards {
        get { read(\.guards) }
        set { update { $0.guards = newValue } }
    }

    /// Whether plugins' lookups are called with each prompt, before the model's first step. The default is true.
    public var looksUp: Bool {
        get { read(\.looksUp) }
        set { update { $0.looksUp = newValue } }
    }

    /// Where the session records its requests, calls, profile switches and guards, if anywhere.
    public var trace: Trace? {
        get { read(\.trace) }
        set { update { $0.trace = newValue } }
    }

    /// Starts loading the model and reading the conversation, so that the next response comes sooner.
    public func prewarm(promptPrefix: Prompt? = nil) {
        let (model, transcript) = nextRequest(promptPrefix: promptPrefix)
        model.prewarm(transcript)
    }

    /// The model of the next turn, and as much as is known of what it will read.
    package func nextRequest(promptPrefix: Prompt? = nil) -> (model: any LanguageModel, transcript: Transcript) {
        let profile = resolveProfile()
        var transcript = transcript
        transcript.adoptInstructions(of: profile)
        // A transform may hide history from this model, so only the instructions are safe to show it.
        if !profile.transforms.isEmpty {
            transcript.history = []
        } else if let promptPrefix {
            transcript.append(.prompt(.init(segments: .init(promptPrefix.parts))))
        }
        return (profile.model, transcript)
    }

    /// Writes the profile's instructions and tools into the transcript, as the next turn would.
    package func adoptInstructions() {
        let profile = resolveProfile()
        var transcript = transcript
        transcript.adoptInstructions(of: profile)
        self.transcript = transcript
    }

    /// The tools that the profile has now.
    package var offeredTools: [any Tool] { resolveProfile().tools.filter { !($0 is FinalAnswerTool) } }

    func resolveProfile() -> ResolvedProfile {
        SessionPropertyValues.$current.withValue(properties, operation: profile)
    }

    func editTranscript(duringTurn isAllowed: Bool, _ edit: (inout Transcript) -> Void) {
        update { if $0.isResponding, !isAllowed { $0.wasDisturbed = true } else { edit(&$0.transcript) } }
    }

    func read<Value: Sendable>(_ path: KeyPath<State, Value>) -> Value { state.withLock { $0[keyPath: path] } }

    /// Changes the state, and tells observers outside the lock so that they may read it.
    @discardableResult
    func update<Value: Sendable>(_ change: (inout State) throws -> Value) rethrows -> Value {
        let (before, value, after): (State, Value, State) = try state.withLock { ($0, try change(&$0), $0) }
        if before.transcript != after.transcript { registrar.withMutation(of: self, keyPath: \.transcript) {} }
        if before.isResponding != after.isResponding { registrar.withMutation(of: self, keyPath: \.isResponding) {} }
        if before.usage != after.usage { registrar.withMutation(of: self, keyPath: \.usage) {} }
        return value
    }

    private func observe<Value: Sendable>(_ member: KeyPath<LanguageModelSession, Value>, _ path: KeyPath<State, Value>)
        -> Value
    {
        registrar.access(self, keyPath: member)
        return read(path)
    }
}
