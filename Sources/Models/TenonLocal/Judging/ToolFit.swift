/// Whether one of a few tools can serve a question, as the model judges when it is asked apart.
///
/// Offered one tool, a small model calls it for anything on the same subject. Asked only to compare the two, it notices
/// that the tool gives something else.
enum ToolFit {
    /// Among more, one is likely to fit, or to be a step on the way.
    private static let mostTools: Int = 3
    /// In characters. The rest of a longer one says how to use the tool, not what for.
    private static let longestDescription: Int = 300

    static let examples: String = """
        Each text below is a request and a tool. The tool fits if it does what is asked for, or one part of it, or \
        can look it up. It does not fit if it does something else, even on the same subject.

        Text: When is high tide at Oban?
          Tool: get_tide: Gives the time of high tide at a port.
        Fits: yes

        Text: How warm is the water at Oban?
          Tool: get_tide: Gives the time of high tide at a port.
        Fits: no

        Text: Which gate does my flight leave from?
          Tool: find_mail: Searches the user's mail for words.
        Fits: yes

        Text: Who built the oldest bridge in Leith?
          Tool: bridge_load: Works out the greatest load that a bridge can bear.
        Fits: no

        Text: Dim the hall lamp, and then tell me tomorrow's forecast for Wick.
          Tool: set_brightness: Sets how bright a lamp is.
        Fits: yes

        Text: Find me a dentist near the harbour.
          Tool: find_vet: Lists the vets in an area.
        Fits: no

        Text: What do 14 crates at 27 each come to?
          Tool: evaluate: Works out a formula.
        Fits: yes

        Setting: Put whatever the user writes into the ship's log.
        Text: Light wind, and seals off the point.
          Tool: log_entry: Adds an entry to the log.
        Fits: yes

        Text: What does it cost to send a parcel of 3 kg to Perth?
          Tool: parcel_days: Estimates how many days a parcel takes, from its weight and destination.
        Fits: no


        """

    /// Whether the logarithm of every tool's odds of fitting is below `least`.
    ///
    /// The model is not asked if earlier turns, or instructions on a tool, may give a message a meaning that it lacks alone.
    static func isRuledOut(in assignment: Assignment, below least: Double, using generator: Generator) async throws
        -> Bool
    {
        let dialogue = assignment.dialogue
        guard assignment.tools.count <= mostTools, dialogue.questions.count == 1,
            !assignment.tools.contains(where: { $0.isNamed(in: dialogue.instructions) })
        else { return false }
        for tool in assignment.tools {
            let detail = "Tool: \(tool.name): \(tool.description.prefix(longestDescription))"
            let odds = try await Aside(label: "Fits:", examples: examples, about: dialogue, detail: detail)
                .odds(of: "yes", against: "no", using: generator)
            generator.note("\(tool.name) fits the question", odds: odds)
            if odds >= least { return false }
        }
        return true
    }
}
