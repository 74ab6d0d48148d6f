import TenonAgents
import TenonSession

/// The options that set the mode, the guards and the sampling. They replace what agents' files say.
struct GenerationFlags: Sendable {
    static let all: [Flag] = [mode, tool, maxRounds, maxTokens, deadline, temperature, .seed, reasoning, noLookup]

    private static let mode = Flag(
        "mode", "Whether the model may, must not or must call tools (default: allowed).",
        choices: GenerationOptions.ToolCallingMode.Kind.allCases.map(\.rawValue))
    private static let tool = Flag("tool", "Require a call of this tool, and offer no other.", value: "NAME")
    private static let maxRounds = Flag("max-rounds", "The most rounds of calls in a turn (default: 8).", value: "N")
    private static let maxTokens = Flag("max-tokens", "The most tokens that one request may generate.", value: "N")
    private static let deadline = Flag(
        "deadline", "The longest that a turn may take (default: 1800).", value: "SECONDS")
    private static let temperature = Flag(
        "temperature", "Sample at this temperature, or at 0 take the likeliest token.", value: "T")
    private static let reasoning = Flag(
        "reasoning", "How long a reasoning model thinks first.", choices: ["light", "moderate", "deep"])
    private static let noLookup = Flag("no-lookup", "Do not let plugins look the message up before the first step.")

    let deadline: Duration?
    let options: GenerationOptions
    private let maximumRounds: Int?
    private let looksUp: Bool
    private let seed: UInt64?
    private let reasoningLevel: ContextOptions.ReasoningLevel?

    init(_ arguments: Arguments) throws {
        let kind: GenerationOptions.ToolCallingMode.Kind? = arguments.string(Self.mode).flatMap(
            GenerationOptions.ToolCallingMode.Kind.init)
        guard !arguments.has(Self.tool) || kind ?? .required == .required else {
            throw TenonError(.usage, "--tool requires a call, so it goes with no other mode than required.")
        }
        options = try GenerationOptions(
            temperature: arguments.number(Self.temperature, in: 0...10),
            maximumResponseTokens: arguments.number(Self.maxTokens, in: 1...1_000_000),
            toolCallingMode: arguments.string(Self.tool).map(GenerationOptions.ToolCallingMode.requiring)
                ?? kind.map { GenerationOptions.ToolCallingMode(kind: $0) })
        maximumRounds = try arguments.number(Self.maxRounds, in: 0...1_000_000)
        looksUp = !arguments.has(Self.noLookup)
        deadline = try arguments.seconds(Self.deadline)
        seed = try arguments.number(.seed, in: 0...UInt64.max)
        reasoningLevel = arguments.string(Self.reasoning).flatMap {
            ["light": .light, "moderate": .moderate, "deep": .deep][$0]
        }
    }

    /// The mode is the first agent's alone, since a consulted one may have no tools to require. A conversation also puts
    /// it on each prompt, where it binds whoever is handed the turn.
    func apply(to agent: inout AgentDefinition, isFirst: Bool) {
        if isFirst { agent.options.toolCallingMode = options.toolCallingMode ?? agent.options.toolCallingMode }
        agent.options.temperature = options.temperature ?? agent.options.temperature
        agent.options.maximumResponseTokens = options.maximumResponseTokens ?? agent.options.maximumResponseTokens
        agent.options.seed = seed
        if agent.options.temperature ?? 0 > 0 { agent.options.samplingMode = .random(seed: seed) }
        agent.reasoningLevel = reasoningLevel ?? agent.reasoningLevel
        agent.looksUp = looksUp
        agent.guards.maximumRounds = maximumRounds ?? agent.guards.maximumRounds
        agent.guards.deadline = deadline ?? agent.guards.deadline
    }
}
