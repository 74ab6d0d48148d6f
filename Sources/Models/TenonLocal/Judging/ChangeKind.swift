/// What sort of change a message asks for. Shown a record, a small model may overwrite what it was asked to add to.
enum ChangeKind: String, CaseIterable {
    case add, alter, remove, other

    /// The logarithm of the odds against adding. An entry that is wrongly altered is lost.
    private static let leastOddsOfAltering: Double = 1

    private static let aside = Aside(
        label: "Kind:",
        examples: """
            Each text below is sorted by the change that it asks for: "add" a new entry, "alter" an entry that exists, \
            "remove" an entry, or "other".

            Text: The ferry now leaves at ten, so put that right in the calendar.
            Kind: alter

            Text: Write down that I paid the harbour fee today.
            Kind: add

            Text: The choir is off, so I no longer need that reminder.
            Kind: remove

            Text: Switch the heating off.
            Kind: other

            Text: Mark the parcel as delivered.
            Kind: alter

            Text: Setz Fenchel auf die Liste.
            Kind: add

            Text: Work out the fare and mail it to the crew.
            Kind: other

            Text: That heron sighting was a mistake and should go.
            Kind: remove


            """)

    /// What the model is to bear in mind as it writes the call.
    var thought: String? {
        switch self {
        case .add: "The user wants a new entry added, so I must add it and leave the others as they are."
        case .alter:
            "The user wants that entry kept but changed, so I must edit it, with its new form in place of the old."
        case .remove: "The user wants that entry removed, and the others kept."
        case .other: nil
        }
    }

    static func asked(in assignment: Assignment, using generator: Generator) async throws -> ChangeKind {
        let name = try await aside.choice(
            among: allCases.map(\.rawValue), for: assignment.dialogue.request, in: assignment, using: generator)
        generator.note("the kind of change: \(name)")
        guard name == alter.rawValue else { return ChangeKind(rawValue: name) ?? .other }
        let odds = try await aside.odds(
            of: name, against: add.rawValue, for: assignment.dialogue.request, in: assignment, using: generator)
        generator.note("an entry is to be altered, not added", odds: odds)
        return odds >= leastOddsOfAltering ? .alter : .add
    }
}
