/// Splits the reasoning that some servers leave at the start of the content, between `<think>` tags, from the answer.
struct ThinkTags {
    private enum Phase { case start, thought, afterThought, answer }

    private static let opener: String = "<think>"
    private static let closer: String = "</think>"

    private var phase = Phase.start
    /// What may be the beginning of a tag.
    private var held: String = ""

    mutating func read(_ piece: String) -> (thought: String, answer: String) {
        held += piece
        var thought = ""
        if phase == .start {
            let text = held.drop(while: \.isWhitespace)
            guard text.hasPrefix(Self.opener) || !Self.opener.hasPrefix(text) else { return ("", "") }
            (phase, held) =
                text.hasPrefix(Self.opener) ? (.thought, String(text.dropFirst(Self.opener.count))) : (.answer, held)
        }
        if phase == .thought {
            let end = held.firstRange(of: Self.closer)
            let kept = (1..<Self.closer.count).last { held.hasSuffix(Self.closer.prefix($0)) } ?? 0
            thought = String(end.map { held[..<$0.lowerBound] } ?? held.dropLast(kept))
            held = String(end.map { held[$0.upperBound...] } ?? held.suffix(kept))
            guard end != nil else { return (thought, "") }
            phase = .afterThought
        }
        if phase == .afterThought { held = String(held.drop(while: \.isWhitespace)) }
        if !held.isEmpty { phase = .answer }
        return (thought, exchange(&held, with: ""))
    }

    /// What was held back for a tag that never came.
    mutating func remainder() -> String { phase == .start ? exchange(&held, with: "") : "" }
}
