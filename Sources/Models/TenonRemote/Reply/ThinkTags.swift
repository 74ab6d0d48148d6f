/// Splits the reasoning that some servers leave at the start of the content, between `<think>` tags, from the answer.
///
/// Where the chat template wrote the opening tag, only the closing one shows that what came before was reasoning.
struct ThinkTags {
    struct Parts {
        var thought: String = ""
        var answer: String = ""
        /// Whether all that passed for the answer until now is part of `thought`.
        var takesAnswerBack: Bool = false
    }

    private enum Phase { case start, thought, untagged, afterThought, answer }

    private static let opener: String = "<think>"
    private static let closer: String = "</think>"

    private var phase = Phase.start
    /// What may be the beginning of a tag.
    private var held: String = ""
    /// The text that has passed for the answer while untagged.
    private var passed: String = ""

    mutating func read(_ piece: String) -> Parts {
        held += piece
        var parts = Parts()
        if phase == .start {
            let text = held.drop(while: \.isWhitespace)
            guard text.hasPrefix(Self.opener) || !Self.opener.hasPrefix(text) else { return parts }
            (phase, held) =
                text.hasPrefix(Self.opener) ? (.thought, String(text.dropFirst(Self.opener.count))) : (.untagged, held)
        }
        if phase == .thought || phase == .untagged {
            let end = held.firstRange(of: Self.closer)
            let before = String(held[..<(end?.lowerBound ?? held.startOfUnfinished(Self.closer))])
            held = String(held.utf8.dropFirst(before.utf8.count)) ?? ""
            if phase == .thought { parts.thought = before } else { parts.answer = before }
            if phase == .untagged { passed += before }
            guard end != nil else { return parts }
            if phase == .untagged {
                // An answer may speak of the tags. One that ends reasoning has a line break on one side.
                let next = held.dropFirst(Self.closer.count).first
                guard next != nil || passed.last?.isNewline == true else { return parts }
                guard passed.last?.isNewline == true || next?.isNewline == true, !passed.contains(Self.opener) else {
                    phase = .answer
                    return Parts(answer: before + exchange(&held, with: ""))
                }
                parts = Parts(thought: passed, takesAnswerBack: true)
            }
            (phase, held) = (.afterThought, String(held.dropFirst(Self.closer.count)))
        }
        if phase == .afterThought { held = String(held.drop(while: \.isWhitespace)) }
        if !held.isEmpty { phase = .answer }
        parts.answer = exchange(&held, with: "")
        return parts
    }

    /// Notes that the server sends reasoning apart, so that a closing tag in the content is only text.
    mutating func expectNone() { if phase == .start || phase == .untagged { passed = Self.opener } }

    /// What was held back for a tag that never came.
    mutating func remainder() -> String { phase == .thought ? "" : exchange(&held, with: "") }
}

extension String {
    /// Where an ending starts that more text could turn into `tag`, or else the end.
    func startOfUnfinished(_ tag: String) -> Index {
        index(endIndex, offsetBy: -((1..<tag.count).last { hasSuffix(tag.prefix($0)) } ?? 0))
    }
}
