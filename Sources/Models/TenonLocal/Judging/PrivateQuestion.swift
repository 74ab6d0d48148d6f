import TenonEngine
import TenonJSON

/// Tells a question that only the user's records can answer. A model is apt to say that it cannot see those.
enum PrivateQuestion {
    /// With fewer tools, it is too likely that none can reach the records.
    private static let fewestTools: Int = 4
    private static let leastOdds: Double = 0
    private static let sorter = Sorter(
        kind: "private", otherKind: "public",
        examples: """
            Each text below is sorted by its kind. It is "private" if it asks about particular things that only the \
            speaker's own records could tell. It is "public" if it is chat, or about the world at large.

            Text: Who signed for the parcel?
            Kind: private

            Text: Who painted the Night Watch?
            Kind: public

            Text: Why was the choir moved to the hall?
            Kind: private

            Text: Why do leaves turn brown?
            Kind: public

            Text: Thanks, that is all.
            Kind: public

            Text: What did the second quote come to?
            Kind: private

            Text: Will it snow in Oslo tomorrow?
            Kind: public

            Text: Write a limerick about a heron.
            Kind: public

            Text: Wann wurde die Miete erhöht?
            Kind: private

            Text: What does a notary do?
            Kind: public


            """)

    /// How the next thought starts, if the question is one and its answer has not been looked for yet.
    static func reminder(for assignment: Assignment, using generator: Generator) async throws -> String? {
        let question = assignment.dialogue.current
        guard assignment.tools.count >= fewestTools, assignment.dialogue.questions.count == 1 else { return nil }
        let word = unseenWord(in: assignment, tokenizer: generator.model.format.tokenizer)
        guard question.exchanges.isEmpty || word != nil else { return nil }
        let odds = try await sorter.odds(for: question.prompt, in: assignment, using: generator)
        generator.note("the question is about the user's own records", odds: odds)
        guard odds >= leastOdds else { return nil }
        guard let word, !question.exchanges.isEmpty else {
            return "This is about the user's own affairs, which my tools can show. So I will call"
        }
        return "No result mentions \(word), so I looked in the wrong place. I must search for \(word)"
    }

    /// The question's rare word, such as a name, if no call or result has any and it has not been searched for.
    ///
    /// A question with many is in another language, and one with several figures brings its own facts.
    private static func unseenWord(in assignment: Assignment, tokenizer: any Tokenizer) -> Substring? {
        let question = assignment.dialogue.current
        let rare = question.prompt.split { !$0.isLetter }.filter {
            $0.count > 3 && tokenizer.encode(" " + $0.lowercased()).count > 1
        }
        guard rare.count <= 2,
            question.prompt.split(separator: " ").count(where: { $0.contains(where: \.isNumber) }) < 2,
            !question.steps.contains(where: { $0.reasoning.hasPrefix("No result mentions") })
        else { return nil }
        let seen = Evidence(question.exchanges.map { "\($0.call.inPython) \($0.output)" }.joined(separator: "\n"))
        return rare.contains { seen.contains(.string(String($0))) } ? nil : rare.first
    }
}
