/// A model request, kept to explain why the next one could not simply go on from it.
struct PastRequest: Sendable {
    let request: LanguageModelExecutorGenerationRequest
    let model: String
    let input: LanguageModelSession.Usage.Input

    /// Why the model read again some of what it had read for an earlier request, if it did.
    func causeOfCacheMiss(after earlier: PastRequest) -> String? {
        if model != earlier.model { return "the model changed to \(model)" }
        let isMeasured = earlier.input.totalTokenCount > 0
        if isMeasured, input.cachedTokenCount >= min(earlier.input.totalTokenCount, input.totalTokenCount - 1) {
            return nil
        }
        if let change = request.transcript.change(since: earlier.request.transcript) { return change }
        if request.mode != earlier.request.mode { return "the mode changed to \(request.mode.rawValue)" }
        return request.enabledToolDefinitions.change(since: earlier.request.enabledToolDefinitions)
    }
}

extension [Transcript.ToolDefinition] {
    fileprivate func change(since earlier: Self) -> String? {
        let changes = difference(from: earlier).map {
            switch $0 {
            case .insert(_, let tool, _): "added \(tool.name)"
            case .remove(_, let tool, _): "removed \(tool.name)"
            }
        }
        return changes.isEmpty ? nil : "the tools changed: \(changes.joined(separator: ", "))"
    }
}

extension Transcript {
    /// The first way in which this does not simply continue an earlier transcript, from where a model must read again.
    fileprivate func change(since earlier: Transcript) -> String? {
        if instructions?.segments.text ?? "" != earlier.instructions?.segments.text ?? "" {
            return "the instructions changed"
        }
        if let change = (instructions?.toolDefinitions ?? []).change(since: earlier.instructions?.toolDefinitions ?? [])
        {
            return change
        }
        let entries = Array(history)
        for (offset, old) in earlier.history.enumerated()
        where offset >= entries.count || entries[offset].description != old.description {
            let fate =
                offset < entries.count && entries[offset].id == old.id
                ? "was rewritten" : entries.contains { $0.id == old.id } ? "moved" : "was removed"
            return "history entry \(offset + 1) (\(old.kindName.lowercased())) \(fate)"
        }
        return nil
    }
}
