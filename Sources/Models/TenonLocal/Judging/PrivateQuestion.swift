/// Tells a question that only the user's records can answer. A model is apt to say that it cannot see those.
enum PrivateQuestion {
    /// The logarithm of the odds that it must reach. A needless look costs less than an invented answer.
    private static let leastOdds: Double = -1
    private static let aside = Aside(
        label: "Kind:",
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

    static func isAsked(in assignment: Assignment, using generator: Generator) async throws -> Bool {
        let odds = try await aside.odds(
            of: "private", against: "public", for: assignment.dialogue.current.prompt, in: assignment, using: generator)
        generator.note("the question is about the user's own records", odds: odds)
        return odds >= leastOdds
    }
}
