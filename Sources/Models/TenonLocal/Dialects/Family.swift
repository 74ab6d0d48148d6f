/// What is known of a family of models: how it spells prompts and calls, and which policy suits it.
struct Family: Sendable {
    /// How much of tool calling the family's chat template writes itself. The rest goes into the text of messages.
    enum TemplateSupport: Sendable {
        /// Definitions, calls and results.
        case full
        /// Definitions alone, without the `function` wrapper.
        case definitions
        case none
    }

    /// What leads the model unless the user chooses.
    enum Policy: Sendable {
        /// The model decides for itself, in its own format.
        case native
        case steps
        /// The host decides, around the one list of calls that the model can write.
        case callList
    }

    /// Texts that are all in the family's chat template. Vocabularies and architectures cannot tell fine-tunes apart.
    var marks: [String] = []
    var syntax: any CallSyntax = JSONCallSyntax.hermes
    var templateSupport: TemplateSupport = .full
    var policy: Policy = .native
    /// How many tools a prompt may define. Past that, only those that suit the question are offered.
    var mostTools: Int = 32
    /// Whether its template obeys switches such as `/think` in the system text, which must therefore be kept from it.
    var readsSwitches: Bool = false
    /// What starts the line in which its template gives the date.
    var dateLabel: String?
    /// Turns of phrase that it often writes. They only feed drafts, so they change no output.
    var habits: String = ""
    var thresholds = StepThresholds()

    /// The first that fits a template is its family.
    private static let all: [Family] = [
        Family(marks: ["<function=", "<parameter="], syntax: XMLCallSyntax()),
        Family(marks: ["<|start_header_id|>", "ipython"], syntax: JSONCallSyntax.llama),
        Family(
            marks: ["xml_tools", "/system_override"], templateSupport: .definitions, policy: .steps, mostTools: 24,
            readsSwitches: true, dateLabel: "Today Date: ", habits: StepPrompts.habits),
        Family(marks: ["<tool_call>", "tool_calls"]),
        Family(marks: ["named SmolLM"], templateSupport: .none, policy: .callList, mostTools: 16),
    ]

    static func of(template source: String) -> Family {
        all.first { $0.marks.allSatisfy(source.contains) } ?? Family(templateSupport: .none)
    }
}

/// Where the steps policy draws its lines, as logarithms of odds. docs/accuracy.md says how they were chosen.
struct StepThresholds: Sendable {
    /// The odds that a call needs right after a result, since a model is apt to go on when it is done.
    var callAfterResult: Double = 2
    /// Within these odds after a result, the model is in doubt, and its thought goes on to compare that with the question.
    var doubt: ClosedRange<Double> = -1...2
    /// Below these odds of a call, before any thought about a result, the model answers at once.
    var plainAnswer: Double = -4
    /// Above these odds of a conversation's first call, the model is also asked in its own format.
    var firstCall: Double = -1
    /// The two odds must then add up to this.
    var jointFirstCall: Double = 1.3
    /// The more tools, the likelier that one fits. The logarithm of their number counts toward that sum, this many times.
    var weightOfToolCount: Double = 2
    /// With few tools, the odds that one fits take the place of the odds in steps, and the sum must reach this.
    var fittingFirstCall: Double = -1
    /// A shortlist's favorite is offered for a first call from these odds of fitting.
    var fittingFavorite: Double = -1
    /// From these odds of a first call in its own format, a model with few tools writes it there, with no thought.
    var plainFirstCall: Double = 0.9
    /// An answer without any call is checked against its sources above these odds of one.
    var nearCall: Double = -2
    /// A further call is made in the same round if the values that it did not copy are this likely.
    var furtherCall: Double = -0.5
    /// A further call of another tool is left unfinished once its arguments are less likely than this.
    var hopelessCall: Double = -3
}
