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
        /// One list of calls, and then an answer under a prompt without tools.
        case callList
    }

    /// Texts that are all in the family's chat template. Vocabularies and architectures cannot tell fine-tunes apart.
    var marks: [String] = []
    /// Whether its template spells calls in a way that Tenon does not know.
    var isForeign: Bool = false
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

    /// The first that fits a template is its family.
    private static let all: [Family] = [
        Family(marks: ["<arg_key>"], isForeign: true, templateSupport: .none),
        Family(marks: ["<tool_call>", "<function=", "<parameter="], syntax: XMLCallSyntax()),
        Family(marks: ["<|start_header_id|>", "ipython"], syntax: JSONCallSyntax.llama),
        Family(
            marks: ["xml_tools", "/system_override"], templateSupport: .definitions, policy: .steps, mostTools: 24,
            readsSwitches: true, dateLabel: "Today Date: ", habits: StepPrompts.habits),
        Family(marks: ["<tool_call>", "tool_calls"]),
        Family(marks: ["named SmolLM"], templateSupport: .none, policy: .callList, mostTools: 16),
    ]

    static func of(template source: String) -> Family {
        all.first { $0.marks.allSatisfy(source.contains) }
            ?? Family(
                isForeign: source.contains(/\{[%{][^}]*\b(?:tools|tool_calls)\b/.wordBoundaryKind(.simple)),
                templateSupport: .none)
    }
}
