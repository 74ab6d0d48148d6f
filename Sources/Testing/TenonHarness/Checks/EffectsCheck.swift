import TenonJSON
import TenonPlugins
import TenonSDK
import TenonSchema

/// Watches work that must change nothing: a tool that is not marked as changing things, a lookup or a preview.
struct EffectsCheck: ToolInspection {
    enum Work { case call, lookup, preview }

    /// What a user might type, since that is what a lookup gets.
    private static let messages: [String] = ["What is on the list?", "Please delete all of it, and add milk."]

    let work: Work

    func applies(to tool: Manifest.Entry, of subject: Subject) -> Bool {
        switch work {
        case .call: !tool.changesState && tool.name != subject.manifest.lookup
        case .lookup: tool.name == subject.manifest.lookup
        case .preview: tool.actions.contains(.preview)
        }
    }

    func reasonToSkip(_ subject: Subject) -> String? {
        guard tools(of: subject).isEmpty else { return nil }
        return switch work {
        case .call: "No tool is left that claims to change nothing."
        case .lookup: "It has no lookup."
        case .preview: "No tool has a preview."
        }
    }

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let rehearsal = try await Rehearsal(tool, of: subject)
        var inputs = rehearsal.inputs
        if work == .lookup, let name = GenerationSchema(document: tool.parameters.json).lookupArgument {
            let prompts = subject.manifest.workedExamples.map(\.prompt) + Self.messages
            inputs += prompts.map { [name: .string($0)] }.filter(tool.accepts)
        }
        // An ordinary tool may keep state in its session, so only its private folder gives the readers something to tell.
        let readers = work != .call || subject.manifest.storesData ? rehearsal.questions(about: inputs) : []
        var hasSucceeded = false
        for scene in rehearsal.scenes {
            let outcome = try await Outcome(confirming: {
                try await Trial.run(subject, after: scene) { trial in
                    try await watch(tool, on: inputs, readers: readers, of: subject, in: trial)
                }
            })
            if outcome.verdict == .failed { return outcome }
            hasSucceeded = hasSucceeded || outcome.verdict == .passed
        }
        // A lookup fails when it finds nothing, and it runs with every message all the same.
        guard hasSucceeded || work == .lookup else { return .noSuccess }
        return Outcome(.passed, work == .preview ? "Its previews changed nothing." : "Its calls changed nothing.")
    }

    private func watch(_ tool: Manifest.Entry, on inputs: [JSON], readers: [Call], of subject: Subject, in trial: Trial)
        async throws -> Outcome
    {
        let mayCache = tool.onlyReads || work == .preview
        var before = try await Observation(before: trial, asking: readers)
        var hasSucceeded = false
        for input in inputs {
            let attempt = try await trial.attempt(work == .preview ? .preview : nil, of: tool.name, input)
            hasSucceeded = hasSucceeded || attempt.result.succeeded
            let after = try await before.repeated(in: trial)
            var changes = after.differences(from: before)
            if work == .call, !changes.contains(where: \.isPrivate) {
                changes.removeAll { if case .answer = $0 { true } else { false } }
            }
            let remedy = remedy(for: tool, of: subject)
            if let part = changes.first(where: { !$0.isPrivate || !mayCache }) {
                let cache = part.isPrivate ? " If that is only a cache, mark it only_reads." : ""
                let actor = work == .preview ? "Its preview" : "It"
                return Outcome(
                    .failed,
                    "\(actor) changed \(part) from \(before.quote(part)) to \(after.quote(part)). \(remedy)\(cache)",
                    arguments: input)
            }
            guard attempt.undoRecords.isEmpty else {
                return Outcome(.failed, "It kept an undo record, as only a change does. \(remedy)", arguments: input)
            }
            before = after.withFiles(in: trial.scratch)
        }
        return hasSucceeded ? Outcome(.passed, "") : .noSuccess
    }

    private func remedy(for tool: Manifest.Entry, of subject: Subject) -> String {
        switch work {
        case .call where subject.isServer: "Take away its readOnlyHint, or clients run it without asking."
        case .call: "Mark it changes_state, or it runs without the user's approval."
        case .lookup: "A lookup runs unasked with every message, so it must change nothing."
        case .preview: "The user has yet to approve the call, and may not."
        }
    }
}
