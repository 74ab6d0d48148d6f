import TenonJSON
public import TenonSession

/// These hide text from this profile's model, such as one on a server, and leave the transcript whole.
///
/// They cover prompts, responses, reasoning, the arguments of calls and their outputs, but not images or this
/// profile's own instructions.
extension LanguageModelSession.DynamicProfile {
    /// Replaces every match of a pattern.
    public func redacting(_ pattern: some RegexComponent, with replacement: String = "[redacted]")
        -> some DynamicProfile
    {
        redacting { $0.replacing(pattern, with: replacement) }
    }

    /// Replaces each piece of text with what a function makes of it.
    public func redacting(_ redact: @escaping (String) -> String) -> some DynamicProfile {
        historyTransform { $0.map(Redaction(text: redact).entry) }
    }
}

private struct Redaction {
    let text: (String) -> String

    func entry(_ entry: Transcript.Entry) -> Transcript.Entry {
        guard case .toolCalls(let calls) = entry else { return entry.replacingSegments(with: segments(entry.segments)) }
        return .toolCalls(
            .init(id: calls.id, calls.map { .init(id: $0.id, toolName: $0.toolName, arguments: content($0.arguments)) })
        )
    }

    /// Neighbouring texts are joined first, since a secret may span them.
    private func segments(_ segments: [Transcript.Segment]) -> [Transcript.Segment] {
        var joined: [Transcript.Segment] = []
        for segment in segments {
            if case .text(let next) = segment, case .text(let last) = joined.last {
                joined[joined.count - 1] = .text(.init(id: last.id, content: last.content + next.content))
            } else {
                joined.append(segment)
            }
        }
        return joined.map { segment in
            switch segment {
            case .text(let part): .text(.init(id: part.id, content: text(part.content)))
            case .structure(let part):
                .structure(.init(id: part.id, schemaName: part.schemaName, content: content(part.content)))
            case .attachment(let part):
                .attachment(.init(id: part.id, content: part.content, label: part.label.map(text)))
            }
        }
    }

    private func content(_ content: GeneratedContent) -> GeneratedContent {
        GeneratedContent(exactly: value(content.json))
    }

    private func value(_ json: JSON) -> JSON {
        switch json {
        case .string(let string): .string(text(string))
        case .number where text(json.text()) != json.text(): .string(text(json.text()))
        case .array(let elements): .array(elements.map(value))
        case .object(let members): .object(JSON.Object(members.map { (text($0), value($1)) }))
        default: json
        }
    }
}
