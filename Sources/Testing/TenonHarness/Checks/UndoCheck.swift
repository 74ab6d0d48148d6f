import TenonJSON
import TenonPlugins
import TenonSDK

/// Makes changes and reverts them, and holds the undo to its rules.
struct UndoCheck: ToolInspection {
    private static let changesPerScene: Int = 3

    func applies(to tool: Manifest.Entry, of subject: Subject) -> Bool { tool.actions.contains(.undo) }

    func reasonToSkip(_ subject: Subject) -> String? { tools(of: subject).isEmpty ? "No tool has an undo." : nil }

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let rehearsal = try await Rehearsal(tool, of: subject)
        var total = 0
        for scene in rehearsal.scenes {
            var reverted = 0
            let outcome = try await Outcome(confirming: {
                reverted = 0
                return try await Trial.run(subject, after: scene) { trial in
                    let inputs = rehearsal.inputs
                    for (input, next) in zip(inputs, inputs.dropFirst() + inputs) where reverted < Self.changesPerScene
                    {
                        let experiment = Experiment(tool: tool.name, input: input, trial: trial)
                        do {
                            let readers = rehearsal.questions(about: [input, next])
                            if try await experiment.run(asking: readers, thenWith: next) { reverted += 1 }
                        } catch let flaw as Experiment.Flaw {
                            return Outcome(.failed, flaw.message, arguments: input)
                        }
                    }
                    return Outcome(.passed, "")
                }
            })
            if outcome.verdict == .failed { return outcome }
            total += reverted
        }
        return total == 0
            ? .noSuccess : Outcome(.passed, "It reverted \(total.counting("change")), and lost no later work.")
    }
}

/// One change, reverted, reverted again, and then reverted from under a later one.
private struct Experiment {
    struct Flaw: Error { let message: String }

    let tool: String
    let input: JSON
    let trial: Trial

    /// Returns whether there was a change to revert. It leaves changes behind, for the next experiment to start from.
    func run(asking readers: [Call], thenWith next: JSON) async throws -> Bool {
        let before = try await Observation(before: trial, asking: readers)
        let change = try await trial.attempt(of: tool, input)
        guard change.result.succeeded else { return false }
        let changed = try await before.repeated(in: trial).differences(from: before)
        let shown = changed.first { !$0.isPrivate }
        guard let oldest = change.undoRecords.first else {
            if let shown { throw Flaw(message: "It changed \(shown), and kept no undo record.") }
            return false
        }
        // A private file that the call left alone may be a reader's cache.
        let stores = shown == nil ? changed.filter { before.parts[$0] != nil } : []
        func differences(_ now: Observation, from earlier: Observation) -> [Observation.Part] {
            now.differences(from: earlier).filter { !$0.isPrivate || stores.contains($0) }
        }
        func requireRestored(after what: String) async throws {
            let now = try await before.repeated(in: trial)
            guard let part = differences(now, from: before).first else { return }
            throw Flaw(
                message: "After \(what), \(part) is \(now.quote(part)). Before the call it was \(before.quote(part)).")
        }

        if let refusal = try await undo(change.undoRecords) { throw Flaw(message: "Its undo gave \(refusal).") }
        try await requireRestored(after: "its undo")
        if let refusal = try await undo([oldest]) {
            throw Flaw(
                message: "A second undo gave \(refusal). It must succeed, since the first may have been interrupted.")
        }
        try await requireRestored(after: "a second undo of the same change")

        let again = try await trial.attempt(of: tool, input)
        let between = try await before.repeated(in: trial)
        try await trial.call(tool, next)
        let later = try await before.repeated(in: trial)
        guard !differences(later, from: between).isEmpty, !differences(later, from: before).isEmpty,
            try await undo(again.undoRecords) == nil,
            differences(try await before.repeated(in: trial), from: before).isEmpty
        else { return true }
        throw Flaw(
            message: "Its undo also wiped out a later call, with \(next.description.shortened()). "
                + "It must fail, and do nothing, if later work would be lost.")
    }

    /// The first refusal, if there is one.
    private func undo(_ records: [JSON]) async throws -> CallResult? {
        for record in records.reversed() {
            let result = try await trial.attempt(.undo, of: tool, record).result
            if !result.succeeded { return result }
        }
        return nil
    }
}
