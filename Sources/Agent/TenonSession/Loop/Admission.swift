import TenonJSON
import TenonSDK

/// Decides whether each call of a round may run, and records the decision.
struct Admission {
    let log: TurnLog
    let approver: LanguageModelSession.Approver?
    /// What the user decided when the turn was resumed, if the round is the one that it stopped in.
    let resumption: Resumption?

    /// Returns the reason if the call at a position must not run. Throws if the turn is to wait for approval.
    nonisolated(nonsending) func refusal(of checked: CheckedCall, at position: Int) async throws -> String? {
        let recorded = log.calls[position]
        if recorded.isOutcomeUnknown, resumption?.repeatsUnknown != true || checked.refusal != nil {
            return TurnState.Call.unknownOutcome
        }
        guard checked.refusal == nil else { return checked.refusal }
        if repeatsUnknown(checked.call, before: position) {
            return "The same call was interrupted and may have taken effect, so it was not run again."
        }
        guard checked.changesState || recorded.awaitsApproval, !recorded.isApproved else { return nil }

        var approval = recorded.awaitsApproval ? resumption?.approval : nil
        if approval == nil { approval = try await approver?(checked.call) }
        // Losing the approver between processes must not approve what was waiting for it.
        switch (approval ?? (recorded.awaitsApproval ? .pause : .approve)).kind {
        case .approve:
            try await log.record(.approved(call: position))
            return nil
        case .deny(let reason):
            return reason
        case .pause:
            if !recorded.awaitsApproval { try await log.record(.paused(call: position)) }
            throw LanguageModelSession.Pause(call: checked.call)
        }
    }

    /// Only the user may have a call of unknown outcome run again, and not the model.
    private func repeatsUnknown(_ call: Transcript.ToolCall, before position: Int) -> Bool {
        log.calls[..<position].contains {
            $0.output != nil && $0.isOutcomeUnknown && $0.toolCall.toolName == call.toolName
                && $0.toolCall.arguments.json == call.arguments.json
        }
    }
}
