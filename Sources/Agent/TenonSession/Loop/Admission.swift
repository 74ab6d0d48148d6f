import TenonJSON
import TenonSDK
import TenonSupport

/// Decides whether each call of a round may run, and records the decision.
struct Admission {
    let log: TurnLog
    let session: CallingSession
    let deadline: ContinuousClock.Instant
    /// What the user decided when the turn was resumed, if the round is the one that it stopped in.
    let resumption: Resumption?

    /// Returns the reason if the call at a position must not run. Throws if the turn is to wait for approval.
    nonisolated(nonsending) func refusal(of checked: CheckedCall, at position: Int) async throws -> String? {
        let recorded = log.calls[position]
        if recorded.isOutcomeUnknown, resumption?.repeatsUnknown != true || checked.refusal != nil {
            return TurnState.Call.unknownOutcome
        }
        let isRepeat = repeatsChange(at: position)
        guard checked.changesState || recorded.awaitsApproval || isRepeat else { return checked.refusal }

        var (outcome, reason): (ToolChange.Outcome, String?) = (.refused, checked.refusal)
        do {
            if reason == nil, !recorded.isApproved {
                reason = try await decide(on: checked, at: position, isRepeat: isRepeat)
            }
        } catch let failure as ToolFailure {
            (outcome, reason) = (.failed, failure.message)
        }
        if let reason { try await log.record(session.change(checked, at: position, outcome: outcome, reason: reason)) }
        return reason
    }

    /// Returns the reason for a denial, and throws a `ToolFailure` if the preview fails.
    private nonisolated(nonsending) func decide(on checked: CheckedCall, at position: Int, isRepeat: Bool) async throws
        -> String?
    {
        let wasWaiting = log.calls[position].awaitsApproval
        let pending = LanguageModelSession.PendingCall(checked.call, isRepeat: isRepeat) { [session, deadline] in
            try await session.preview(checked, at: position, by: deadline)
        }
        var approval = wasWaiting ? resumption?.approval : nil
        if approval == nil { approval = try await session.approver?(pending) }
        // Losing the approver between processes must not approve what was waiting for it.
        switch (approval ?? (wasWaiting ? .pause : isRepeat ? .denyRepeat : .approve)).kind {
        case .approve:
            try await log.record(.approved(call: position))
            return nil
        case .deny(let reason):
            return reason
        case .pause:
            let preview = try await pending.preview()
            if !wasWaiting { try await log.record(.paused(call: position)) }
            throw LanguageModelSession.Pause(call: checked.call, preview: preview, isRepeat: isRepeat)
        }
    }

    /// Whether the same call has taken effect in this turn, may have, or is about to in this round.
    private func repeatsChange(at position: Int) -> Bool {
        let calls = log.calls
        let (id, name, arguments) = (
            calls[position].id, calls[position].toolCall.toolName, calls[position].toolCall.arguments
        )
        return log.knownChanges.contains { $0.id != id && $0.mayHaveTakenEffect && $0.isSame(as: name, arguments) }
            || calls[..<position].contains {
                $0.isApproved && $0.output == nil && $0.toolCall.toolName == name
                    && $0.toolCall.arguments.json == arguments.json
            }
    }
}
