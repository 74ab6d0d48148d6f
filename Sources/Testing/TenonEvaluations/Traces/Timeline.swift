import TenonJSON
package import TenonSession

/// A trace in words, for the terminal, the page and the workbench.
package struct Timeline {
    package let events: [Trace.Event]

    package init(events: [Trace.Event]) { self.events = events }

    package var length: Double { events.map { ($0.start + $0.duration).seconds }.max() ?? 0 }

    package var summary: String {
        func total(_ kind: Trace.Event.Kind, _ noun: String) -> String {
            let times: [Double] = events.filter { $0.kind == kind }.map(\.duration.seconds)
            return "\(times.count) \(noun)\(times.count == 1 ? "" : "s") (\(times.reduce(0, +).fixed(2)) s)"
        }
        let misses = events.count { $0.cacheMiss != nil }
        return "\(length.fixed(2)) s: \(total(.request, "model request")), \(total(.tool, "tool call")), "
            + "\(misses) cache miss\(misses == 1 ? "" : "es")"
    }

    /// What a request was asked, if that is new, and what the model made of it, a line each.
    package func notes(on event: Trace.Event) -> [String] {
        let previous = events.last { $0.kind == .request && $0.start < event.start }
        let isNewQuestion = previous?.details["question"] != event.details["question"]
        func line(_ key: String) -> [String] { event.details[key]?.string.map { ["\(key): \($0.excerpt(300))"] } ?? [] }
        let decisions: [Substring] = event.details[MetadataKey.decisions]?.string?.split(separator: "\n") ?? []
        return (isNewQuestion ? line("question") : []) + line("thought")
            + decisions.map { "decision: \(String($0).excerpt(300))" } + line("answer")
    }
}

extension Trace.Event {
    package var took: String { duration == .zero ? "" : "\(duration.seconds.fixed(2)) s" }

    package var cacheMiss: String? { details["cache_miss"]?.string.map { "cache miss: \($0.excerpt(200))" } }

    /// What happened, on one line.
    package var headline: String {
        let failure: String? = details["error"]?.string.map { "error: \($0.excerpt())" }
        switch kind {
        case .profile, .guard:
            return name.excerpt()
        case .tool:
            let outcome = failure ?? details["output"]?.string?.excerpt() ?? ""
            return "\(name.excerpt()) \((details["arguments"] ?? [:]).description.excerpt(240)) → \(outcome)"
        case .request:
            func count(_ key: String) -> Int { details[key]?.int ?? 0 }
            let forced = details[MetadataKey.forcedTokens]?.int.map { " (\($0) forced)" } ?? ""
            let wait =
                details[MetadataKey.timeToFirstToken]?.double.map { ", first after \($0.fixed(2)) s" } ?? ""
            return failure
                ?? "read \(count("prompt_tokens")) tokens (\(count("cached_tokens")) cached), wrote \(count("generated_tokens"))\(forced)\(wait)"
        }
    }
}
