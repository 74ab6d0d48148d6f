extension Transcript {
    /// The first way in which this does not simply continue an earlier transcript, from where a model must read again.
    func change(since earlier: Transcript) -> String? {
        if instructions?.segments.text ?? "" != earlier.instructions?.segments.text ?? "" {
            return "the instructions changed"
        }
        let (tools, earlierTools) = (instructions?.toolDefinitions ?? [], earlier.instructions?.toolDefinitions ?? [])
        if tools != earlierTools {
            let changes: [String] = tools.difference(from: earlierTools).map {
                switch $0 {
                case .insert(_, let tool, _): "added \(tool.name)"
                case .remove(_, let tool, _): "removed \(tool.name)"
                }
            }
            return "the tools changed: \(changes.joined(separator: ", "))"
        }
        let entries = Array(history)
        for (offset, old) in earlier.history.enumerated()
        where offset >= entries.count || entries[offset].description != old.description {
            let fate: String =
                offset < entries.count && entries[offset].id == old.id
                ? "was rewritten" : entries.contains { $0.id == old.id } ? "moved" : "was removed"
            return "history entry \(offset + 1) (\(old.kindName.lowercased())) \(fate)"
        }
        return nil
    }
}
