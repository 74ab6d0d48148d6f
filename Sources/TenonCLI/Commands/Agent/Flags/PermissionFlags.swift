import TenonAgents

extension UserApproval {
    static let flags: [Flag] = [all, one]
    static let pause = Flag("pause", "Stop with status 4 at a call that needs approval, for 'tenon resume'.")
    static let one = Flag("yes-to", "Let this tool run without asking.", value: "TOOL", isRepeatable: true)

    private static let all = Flag("yes", "Let tools that change things run without asking.")

    convenience init(_ arguments: Arguments) {
        self.init(
            approvesAll: arguments.has(Self.all), tools: arguments.strings(Self.one), pauses: arguments.has(Self.pause),
            ask: ChangeView.ask)
    }

    /// For a server, where only the flags approve.
    convenience init(unattended arguments: Arguments) {
        self.init(approvesAll: arguments.has(Self.all), tools: arguments.strings(Self.one), pauses: false) { _ in nil }
    }
}

extension Consent {
    static let flag = Flag("trust", "Agree, for this run, to what an agent's file or a saved conversation asks for.")

    init(_ arguments: Arguments) { self.init(isGiven: arguments.has(Self.flag), confirm: LineEditor.confirm) }
}
