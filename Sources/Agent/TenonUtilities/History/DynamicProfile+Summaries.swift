public import TenonSession

extension LanguageModelSession.DynamicProfile {
    /// Replaces the history with a summary, for good, when a prompt takes it past a number of entries.
    ///
    /// The history becomes one prompt: the summary, the postamble, then what the user has just asked.
    /// If the summary comes out empty or cut off, the history stays until the next prompt.
    ///
    /// - Parameters:
    ///   - entryThreshold: The most entries that are left as they are.
    ///   - model: Writes the summary, in a session of its own. It reads the history as stored, without any transform.
    ///   - instructions: Tell it how, in place of the default.
    ///   - summaryPostamble: Leads from the summary to the prompt, in place of the default. It may be empty.
    @_disfavoredOverload
    public func summarizeHistory(
        entryThreshold: Int, model: some LanguageModel, instructions: Instructions? = nil,
        summaryPostamble: String? = nil
    ) -> some DynamicProfile {
        let summarizer = Summarizer(model: model, instructions: instructions ?? Summarizer.instructions)
        return onPrompt {
            @LanguageModelSession.SessionProperty(\.history) var history: Transcript.HistoryView
            guard history.count > max(entryThreshold, 1), case .prompt(var prompt) = history.last else { return }
            let whole = history.dropLast().map { $0.shorteningOutput(to: 1000).description }.joined(separator: "\n")
            guard let summary = try await summarizer.summary(of: whole) else { return }
            let parts: [String] = [
                "Summary of the conversation so far: \(summary)", summaryPostamble ?? "The user now says:",
            ]
            let text = parts.filter { !$0.isEmpty }.joined(separator: "\n\n") + "\n"
            prompt.segments.insert(.text(.init(id: Summarizer.segmentID, content: text)), at: 0)
            history = [.prompt(prompt)]
        }
    }
}

extension Transcript.Entry {
    /// The summary of earlier turns that this prompt starts with, if it does, as an entry of its own.
    package var summary: Transcript.Entry? {
        guard let first = segments.first, first.id == Summarizer.segmentID else { return nil }
        return replacingSegments(with: [first])
    }
}

private struct Summarizer {
    static let segmentID: String = "summary"
    static let instructions = Instructions(
        "You summarize conversations in a few sentences. Keep every name, number, decision and open question.")

    let model: any LanguageModel
    let instructions: Instructions

    /// What does not fit the model's context is summarized in halves, even if it is all one entry.
    func summary(of text: String, splits: Int = 8) async throws -> String? {
        do {
            let prompt = "\(text)\n\nSummarize the conversation above."
            let response = try await LanguageModelSession(model: model, instructions: instructions)
                .respond(to: prompt, options: GenerationOptions(maximumResponseTokens: 500))
            return response.stop == .answered && !response.content.allSatisfy(\.isWhitespace) ? response.content : nil
        } catch LanguageModelError.contextSizeExceeded where splits > 0 {
            let middle = text.index(text.startIndex, offsetBy: text.count / 2)
            let cut: String.Index = text[middle...].prefix(80).firstIndex(where: \.isWhitespace) ?? middle
            guard let first = try await summary(of: String(text[..<cut]), splits: splits - 1) else { return nil }
            return try await summary(of: "\(first)\n\(text[cut...])", splits: splits - 1)
        }
    }
}
