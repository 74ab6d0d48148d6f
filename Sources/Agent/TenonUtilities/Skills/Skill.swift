public import TenonSession

/// Know-how that costs one line of the prompt until the model asks for it.
public struct Skill {
    enum Content {
        /// Comes back as a tool's output, so the model's cached prefix survives.
        case prompt(Prompt)
        /// Joins the instructions while the skill is active, and may bring tools.
        case instructions(AnyDynamicInstructions, allowsDeactivation: Bool)
    }

    /// The name by which the model asks for it.
    public let name: String
    /// When it is of use.
    public let description: String

    let content: Content
    let onActivate: @Sendable () -> Void
    var onDeactivate: @Sendable () -> Void = {}

    /// Creates a skill whose text is shown once, as the output of the call that asks for it.
    public init(name: String, description: String, prompt: String, onActivate: @escaping @Sendable () -> Void = {}) {
        self.init(name: name, description: description, onActivate: onActivate, prompt: { prompt })
    }

    /// Creates a skill whose built prompt is shown once, as the output of the call that asks for it.
    public init(
        name: String, description: String, onActivate: @escaping @Sendable () -> Void = {},
        @PromptBuilder prompt: () -> Prompt
    ) {
        self.name = name
        self.description = description
        self.onActivate = onActivate
        content = .prompt(prompt())
    }

    /// Creates a skill that adds to the instructions while it is active.
    public init(
        name: String, description: String, instructions: some InstructionsRepresentable,
        allowsDeactivation: Bool = false,
        onActivate: @escaping @Sendable () -> Void = {}, onDeactivate: @escaping @Sendable () -> Void = {}
    ) {
        self.init(
            name: name, description: description, allowsDeactivation: allowsDeactivation, onActivate: onActivate,
            onDeactivate: onDeactivate,
            instructions: { Instructions(instructions) })
    }

    /// Creates a skill that adds instructions and tools while it is active.
    public init(
        name: String, description: String, allowsDeactivation: Bool = false,
        onActivate: @escaping @Sendable () -> Void = {},
        onDeactivate: @escaping @Sendable () -> Void = {},
        @DynamicInstructionsBuilder instructions: () -> some DynamicInstructions
    ) {
        self.name = name
        self.description = description
        self.onActivate = onActivate
        self.onDeactivate = onDeactivate
        content = .instructions(AnyDynamicInstructions(instructions()), allowsDeactivation: allowsDeactivation)
    }
}

/// Builds a list of skills.
@resultBuilder
public enum SkillsBuilder {
    /// Takes a skill that may be absent.
    public static func buildExpression(_ skill: Skill?) -> [Skill] { skill.map { [$0] } ?? [] }

    /// Takes a skill.
    public static func buildExpression(_ skill: Skill) -> [Skill] { [skill] }
    /// Takes several skills.
    public static func buildExpression(_ skills: [Skill]) -> [Skill] { skills }
    /// Joins skills in order.
    public static func buildBlock(_ skills: [Skill]...) -> [Skill] { buildArray(skills) }
    /// Takes the skills of a loop.
    public static func buildArray(_ skills: [[Skill]]) -> [Skill] { Array(skills.joined()) }
    /// Takes the body of an `if` without an `else`.
    public static func buildOptional(_ skills: [Skill]?) -> [Skill] { skills ?? [] }
    /// Takes the first branch of a condition.
    public static func buildEither(first skills: [Skill]) -> [Skill] { skills }
    /// Takes the second branch of a condition.
    public static func buildEither(second skills: [Skill]) -> [Skill] { skills }
}
