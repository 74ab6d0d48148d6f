/// One thing that `tenon` does: its name, what it takes, and the code that runs.
struct Command: Sendable {
    /// A value that is known by its position.
    struct Operand: Sendable {
        enum Count { case one, optional, any }

        let name: String
        let help: String
        let count: Count

        init(_ name: String, _ help: String, count: Count = .one) {
            self.name = name
            self.help = help
            self.count = count
        }
    }

    /// One word, or two for a member of a group, as in "bench engine".
    let name: String
    let summary: String
    var operands: [Operand] = []
    var flags: [Flag] = []
    /// Ends the command's help, typically with an example.
    var notes: String = ""
    let run: @Sendable (Arguments) async throws -> ExitStatus

    var words: [String] { name.split(separator: " ").map(String.init) }
}

enum ExitStatus: Int32 {
    case done = 0
    case failed = 1
    case wrongUsage = 2
    /// A guard or the length limit ended the turn.
    case stopped = 3
    /// A call waits for approval.
    case paused = 4
    /// A change was asked for or tried, and not made.
    case unchanged = 5
    case interrupted = 130
}
