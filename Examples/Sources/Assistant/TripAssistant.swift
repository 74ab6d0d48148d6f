import Tenon

enum Phase {
    case costing, advising, writing
}

extension SessionPropertyValues {
    @SessionPropertyEntry var phase: Phase = .costing
}

/// Plans a trip in three phases. Each hands over to the next within one response.
struct TripAssistant: LanguageModelSession.DynamicProfile {
    let calculator: Plugin
    let skills: SkillActivations

    @SessionProperty(\.phase) private var phase: Phase

    var body: some DynamicProfile {
        switch phase {
        case .costing:
            Profile {
                Instructions("You work out what a trip costs.")
                calculator
            }
            .toolCallingMode(.required)
            .onToolOutput { _, output in if !output.isFailure { phase = .advising } }
            .modifier(Narrated(phase: .costing))
        case .advising:
            Profile {
                Instructions("You find out what is worth seeing on a trip.")
                ConsultTool(name: "ask_guide", description: "Asks a local guide what to see in a city.") {
                    Profile { Instructions("You are a local guide. Name one sight, in one sentence.") }
                        .maximumResponseTokens(50)
                }
            }
            .toolCallingMode(.required)
            .onToolOutput { phase = .writing }
            .modifier(Narrated(phase: .advising))
        case .writing:
            Writer(skills: skills).modifier(Narrated(phase: .writing))
        }
    }
}

/// Takes up a skill, then answers. It keeps the conversation from then on.
struct Writer: LanguageModelSession.DynamicProfile {
    let skills: SkillActivations

    var body: some DynamicProfile {
        Profile {
            Instructions("You write to travellers about their trip.")
            Skills(activations: skills) {
                Skill(
                    name: "postcard", description: "How to write a trip's plan.",
                    instructions: "Write at most three short sentences, and give the total cost.")
            }
        }
        .toolCallingMode(skills.isActive("postcard") ? .disallowed : .required)
        .maximumResponseTokens(120)
        .summarizeHistory(entryThreshold: 6, model: SystemLanguageModel.default)
    }
}

/// Prints what a phase does.
struct Narrated: LanguageModelSession.DynamicProfileModifier {
    let phase: Phase

    func body(content: Content) -> some DynamicProfile {
        content
            .onActivate { [phase] in print("[\(phase)]") }
            .onToolOutput { call, output in print("  \(call) → \(output)") }
    }
}
