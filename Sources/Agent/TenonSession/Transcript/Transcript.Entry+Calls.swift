extension Sequence<Transcript.Entry> {
    /// Each call that has an output, in order. Servers may use an identifier again, so pairs are made round by round.
    package var completedCalls: [(call: Transcript.ToolCall, output: Transcript.ToolOutput)] {
        var open: [Transcript.ToolCall] = []
        return compactMap { entry in
            if case .toolCalls(let calls) = entry { open = Array(calls) }
            guard case .toolOutput(let output) = entry, let index = open.firstIndex(where: { $0.id == output.id })
            else { return nil }
            return (open.remove(at: index), output)
        }
    }
}

extension Transcript {
    /// The latest prompt and all that follows it.
    var lastTurn: [Entry] { Array(self[(lastIndex(where: \.isPrompt) ?? startIndex)...]) }

    /// The transcript for a model that cannot see, with a note in place of each image that a tool returned.
    package var withoutToolImages: Transcript {
        Transcript(
            entries: map { entry in
                guard case .toolOutput = entry, !entry.segments.images.isEmpty else { return entry }
                return entry.replacingSegments(with: .init(text: entry.text))
            })
    }
}
