import TenonEngine

/// Whether one of a few tools can serve a question, as the model judges when it is asked apart.
///
/// Offered one tool, a small model calls it for anything on the same subject. Asked only to compare the two, it notices
/// that the tool gives something else.
struct ToolFit {
    /// Among more, one is likely to fit, or to be a step on the way.
    static let mostTools: Int = 3
    /// In characters. The rest of a longer one says how to use the tool, not what for.
    private static let longestDescription: Int = 300

    private static let aside = Aside(
        label: "Fits:",
        examples: """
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


            """)

    private let assignment: Assignment
    private let generator: Generator

    /// The model is not asked if earlier turns, or instructions on a tool, may give a message a meaning that it lacks alone.
    init?(_ assignment: Assignment, generator: Generator) {
        let dialogue = assignment.dialogue
        guard (1...Self.mostTools).contains(assignment.tools.count), dialogue.questions.count == 1,
            dialogue.current.exchanges.isEmpty,
            !assignment.tools.contains(where: { $0.isNamed(in: dialogue.instructions) })
        else { return nil }
        self.assignment = assignment
        self.generator = generator
    }

    /// Whether the logarithm of some tool's odds of fitting reaches `least`.
    func reaches(_ least: Double) async throws -> Bool {
        for tool in assignment.tools where try await odds(of: tool) >= least { return true }
        return false
    }

    /// The tools for which it does.
    func tools(reaching least: Double) async throws -> [OfferedTool] {
        var fitting: [OfferedTool] = []
        for tool in assignment.tools where try await odds(of: tool) >= least { fitting.append(tool) }
        return fitting
    }

    private func odds(of tool: OfferedTool) async throws -> Double {
        let odds = try await Self.aside.odds(
            of: "yes", against: "no", for: assignment.dialogue.current.prompt,
            detail: "Tool: \(tool.name): \(tool.description.prefix(Self.longestDescription))", in: assignment,
            using: generator)
        generator.note("\(tool.name) fits the question", odds: odds)
        return odds
    }
}
