import TenonJSON
public import TenonSDK
public import TenonSupport

extension LanguageModelSession {
    /// Where the session records its turns, if anywhere. To go on from what one holds, call ``restore(from:)``.
    ///
    /// With a journal, a new prompt over an unfinished turn keeps that turn's calls in the transcript.
    public var journal: (any Journal)? {
        get { read(\.journal) }
        set { update { $0.journal = newValue } }
    }

    /// Is given the turn whenever one of its changes has come further, before the tool goes on. It may block.
    package typealias ChangeObserver = @Sendable (TurnState) throws -> Void

    package var changeObserver: ChangeObserver? {
        get { read(\.changeObserver) }
        set { update { $0.changeObserver = newValue } }
    }

    /// The last turn, if it failed, was cancelled or is paused.
    public var unfinishedTurn: TurnState? {
        get { read(\.unfinishedTurn) }
        set { update { $0.unfinishedTurn = newValue } }
    }

    /// Adds the journal's turns that the transcript lacks, and records there from now on.
    ///
    /// If the journal's last turn has no answer, it becomes ``unfinishedTurn``.
    public nonisolated(nonsending) func restore(from journal: any Journal) async throws {
        let turns = TurnState.all(in: try await journal.records())
        let saved: JSON.Object? = try update { state in
            guard !state.isResponding else { throw Error.concurrentRequests }
            let known = Set(state.transcript.filter(\.isPrompt).map(\.id))
            let newer = turns[(turns.lastIndex { known.contains($0.prompt.id) }.map { $0 + 1 } ?? 0)...]
            // The transcript may hold a turn as it was when it stopped, and the journal how it went on.
            if let last = turns.dropLast(newer.count).last, state.transcript.removeLastTurn(if: last) {
                state.transcript += last.entries
            }
            for turn in newer where turn.isAnswered || turn.hasRunCalls { state.transcript += turn.entries }
            state.unfinishedTurn = turns.last.flatMap { $0.isAnswered ? nil : $0 }
            state.journal = journal
            return turns.last?.properties
        }
        if let saved { properties.restore(saved) }
    }

    /// Goes on with the ``unfinishedTurn``. A call that finished is never run again.
    ///
    /// - Parameters:
    ///   - approval: Decides on the call that the turn is paused for. Otherwise the ``approver`` is asked again.
    ///   - repeatsUnknown: Whether a call of unknown outcome runs again. Otherwise the model is told of it.
    ///   - type: What the turn was asked to generate.
    /// - Returns: The response, whose entries are those of the whole turn.
    /// - Throws: What `respond` throws, or a `TenonError` if no turn is unfinished.
    @discardableResult
    public nonisolated(nonsending) func resume<Content: Generable>(
        approval: Approval? = nil, repeatsUnknown: Bool = false, generating type: Content.Type = String.self
    ) async throws -> Response<Content> {
        guard let turn = unfinishedTurn else {
            throw TenonError(.nothingToResume, "The session has no unfinished turn.")
        }
        let claim = try claim(Resumption(turn: turn, approval: approval, repeatsUnknown: repeatsUnknown))
        properties.restore(turn.properties)
        return try await run(turn.prompt, under: claim) { try Response($0, prompt: turn.prompt, id: GenerationID()) }
    }

    /// The transcript with the calls of any unfinished turn, as a new prompt would find it.
    package var settledTranscript: Transcript { update { $0.transcript.settling($0.unfinishedTurn) } }
}

/// A turn to go on with, and what the user has decided about it.
struct Resumption: Sendable {
    let turn: TurnState
    let approval: LanguageModelSession.Approval?
    let repeatsUnknown: Bool
}

extension Transcript {
    /// The transcript with an unfinished turn at its end, if any of its calls ran.
    func settling(_ turn: TurnState?) -> Transcript {
        guard let turn, turn.hasRunCalls else { return self }
        var transcript = self
        guard transcript.removeLastTurn(if: turn) || !contains(where: { $0.id == turn.prompt.id }) else { return self }
        return transcript + turn.entries
    }

    /// Removes what the transcript ends with of a turn that it has no answer to, and returns whether it had any.
    @discardableResult
    mutating func removeLastTurn(if turn: TurnState) -> Bool {
        guard let start = lastIndex(where: \.isPrompt), self[start].id == turn.prompt.id else { return false }
        if turn.isAnswered, case .response = last { return false }
        removeSubrange(start...)
        return true
    }
}

extension TenonError.Code {
    /// A session was asked to resume, and its last turn has an answer.
    public static let nothingToResume: Self = Self(rawValue: "nothing_to_resume")
}
