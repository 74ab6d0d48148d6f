import TenonAgents

extension Approval {
    static let flag = Flag("yes", "Let tools that change things run without asking.")

    init(_ arguments: Arguments) { self.init(isGiven: arguments.has(Self.flag), confirm: LineEditor.confirm) }
}

extension Consent {
    static let flag = Flag("trust", "Agree, for this run, to what the agent's file asks for.")

    init(_ arguments: Arguments) { self.init(isGiven: arguments.has(Self.flag), confirm: LineEditor.confirm) }
}
