/// An option of a command, written `--name`, `--name VALUE` or `--name=VALUE`.
struct Flag: Sendable {
    let name: String
    /// What help calls the value, or `nil` for a switch.
    let value: String?
    let help: String
    /// The only values accepted, unless it is empty.
    let choices: [String]
    let isRepeatable: Bool

    init(_ name: String, _ help: String, value: String? = nil, choices: [String] = [], isRepeatable: Bool = false) {
        self.name = name
        self.help = help
        self.value = choices.isEmpty ? value : choices.joined(separator: "|")
        self.choices = choices
        self.isRepeatable = isRepeatable
    }

    var spelling: String { "--\(name)" }

    static let help = Flag("help", "Show this help.")
    static let json = Flag("json", "Print the result, or the failure, as JSON.")
    static let seed = Flag("seed", "Seed the random choices, so that a run can be repeated.", value: "N")
}
