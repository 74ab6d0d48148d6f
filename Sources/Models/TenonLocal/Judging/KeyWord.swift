/// Finds the word by which one would search for what a message is about.
enum KeyWord {
    private static let aside = Aside(
        label: "Word:",
        examples: """
            Each text below is followed by its one word that best names the particular thing or person that it is about, \
            to search for.

            Text: How many parcels came from Leith?
            Word: Leith

            Text: Which lamp uses the most power?
            Word: lamp

            Text: Wipe what the log says of the heron.
            Word: heron

            Text: Which song does the spring-sale album end with?
            Word: spring-sale

            Text: How many rooms are booked in all?
            Word: rooms

            Text: Is the piano insured?
            Word: piano

            Text: The ferry now leaves at ten. Put my calendar right.
            Word: ferry

            Text: Wann wurde die Miete erhöht?
            Word: Miete


            """)

    static func find(in assignment: Assignment, using generator: Generator) async throws -> String? {
        let text = assignment.dialogue.current.prompt
        let parts: [Substring] = Aside.glimpse(of: text).split {
            !$0.isLetter && !$0.isNumber && $0 != "-" && $0 != "_"
        }
        // In a script without spaces, a part is a whole clause.
        let words: [String] = parts.filter {
            $0.count > 2 && $0.contains(where: \.isLetter)
                && !$0.unicodeScalars.contains(where: \.properties.isIdeographic)
        }.map(String.init)
        guard parts.count > 1, !words.isEmpty else { return nil }
        let word = try await aside.choice(
            among: Set(words).sorted(), for: text, in: assignment, using: generator)
        generator.note("the message is about: \(word)")
        return word
    }
}
