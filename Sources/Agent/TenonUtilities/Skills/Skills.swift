public import TenonSession

/// Lists skills in the instructions, and adds the one tool with which the model activates them.
public struct Skills: DynamicInstructions {
    private let activations: SkillActivations
    private let skills: [Skill]
    private let introduction: Instructions
    private let toolName: String
    private let toolDescription: String
    private let leavesOutActiveSkills: Bool

    /// Offers skills.
    ///
    /// - Parameters:
    ///   - activations: Where the active ones are noted.
    ///   - toolName: By default `activate_skill`, or `toggle_skill` if any skill allows deactivation.
    ///   - toolDescription: Replaces the tool's description.
    ///   - instructions: Replaces the sentence before the list.
    ///   - strictSchema: Keeps the model from naming an active skill, if none can be deactivated.
    ///   - skills: The skills.
    public init(
        activations: SkillActivations, toolName: String? = nil, toolDescription: String? = nil,
        instructions: Instructions? = nil,
        strictSchema: Bool = false, skills: [Skill]
    ) {
        let toggles = skills.contains { if case .instructions(_, true) = $0.content { true } else { false } }
        self.activations = activations
        self.skills = skills
        self.toolName = toolName ?? (toggles ? "toggle_skill" : "activate_skill")
        self.toolDescription = toolDescription ?? (toggles ? "Turns a skill on or off." : "Activates a skill.")
        introduction =
            instructions ?? Instructions("When one of these skills fits the request, call \(self.toolName) first.")
        leavesOutActiveSkills = strictSchema && !toggles
    }

    /// Offers built skills.
    public init(
        activations: SkillActivations, toolName: String? = nil, toolDescription: String? = nil,
        instructions: Instructions? = nil,
        strictSchema: Bool = false, @SkillsBuilder skills: () -> [Skill]
    ) {
        self.init(
            activations: activations, toolName: toolName, toolDescription: toolDescription, instructions: instructions,
            strictSchema: strictSchema, skills: skills())
    }

    /// The list, the active skills' instructions, and the tool.
    public var body: some DynamicInstructions {
        if !skills.isEmpty {
            Instructions("\n")
            introduction
            Instructions(skills.map { "\n- \($0.name) [\(status(of: $0))]: \($0.description)" }.joined() + "\n")
        }
        ForEach(skills, id: \.name) { skill in
            if case .instructions(let content, _) = skill.content, activations.isActive(skill.name) {
                content
                Instructions("\n")
            }
        }
        if case let offered = skills.filter({ !leavesOutActiveSkills || !activations.isActive($0.name) }),
            !offered.isEmpty
        {
            SkillTool(
                name: toolName, description: toolDescription,
                actions: Dictionary(offered.map { ($0.name, action(for: $0)) }) { $1 })
        }
    }

    private func status(of skill: Skill) -> String {
        if case .prompt = skill.content {
            "on demand"
        } else {
            activations.isActive(skill.name) ? "active" : "inactive"
        }
    }

    private func action(for skill: Skill) -> @Sendable () -> Prompt {
        let name = skill.name
        let onActivate = skill.onActivate
        let onDeactivate = skill.onDeactivate
        switch skill.content {
        case .prompt(let prompt):
            return {
                onActivate()
                return prompt
            }
        case .instructions(_, let allowsDeactivation):
            return { [activations] in
                if !activations.isActive(name) {
                    activations.activate(name)
                    onActivate()
                } else if allowsDeactivation {
                    activations.deactivate(name)
                    onDeactivate()
                }
                return Prompt("The skill \(name) is \(activations.isActive(name) ? "active" : "inactive").")
            }
        }
    }
}

private struct SkillTool: InstructingTool {
    let name: String
    let description: String
    let actions: [String: @Sendable () -> Prompt]
    let onlyReads: Bool = true

    var parameters: GenerationSchema {
        let skill = GenerationSchema.Property(name: "skill", type: String.self, guides: [.anyOf(actions.keys.sorted())])
        return GenerationSchema(type: GeneratedContent.self, name: "Arguments", properties: [skill])
    }

    func call(arguments: GeneratedContent) async throws -> Prompt {
        let skill: String = try arguments.value(forProperty: "skill")
        guard let action = actions[skill] else {
            throw GeneratedContent.ParsingError(
                rawContent: arguments.jsonString, debugDescription: "There is no skill named '\(skill)'.")
        }
        return action()
    }
}
