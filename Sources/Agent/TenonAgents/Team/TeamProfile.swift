import TenonSession
import TenonUtilities

/// What agent files compile to: the profile of whichever agent holds the baton.
struct TeamProfile: LanguageModelSession.DynamicProfile {
    let team: Team
    let first: Team.Member

    @SessionProperty(\.baton) private var baton: String?

    var body: some DynamicProfile {
        let member = team.member(named: baton) ?? first
        let agent = member.definition
        let tools: [any Tool] = member.tools
        Profile {
            agent.instructions.flatMap { $0.isEmpty ? nil : Instructions($0) }
            tools
            colleagues(of: agent)
            // A skill comes back as a tool's output, so the transcript holds all of its state.
            Skills(
                activations: SkillActivations(),
                skills: agent.skills.map { Skill(name: $0.name, description: $0.description, prompt: $0.text) })
            FinalAnswerTool()
        }
        .model(team.model(of: member))
        .temperature(agent.options.temperature)
        .samplingMode(agent.options.samplingMode)
        .seed(agent.options.seed)
        .maximumResponseTokens(agent.options.maximumResponseTokens)
        .toolCallingMode(agent.options.toolCallingMode)
        .reasoningLevel(agent.reasoningLevel)
        .guards(agent.guards)
        .modifier(HistoryPolicy(history: agent.history, model: team.model(of: member)))
        .onReasoning { team.observer.didThink($0) }
        // A lookup is shown only once it has found something.
        .onToolCall { if !$0.isLookup { team.observer.willCall($0) } }
        .onToolOutput { call, output in
            if call.isLookup { team.observer.willCall(call) }
            team.observer.didCall(call, output)
        }
        .named(agent.name)
    }

    private func colleagues(of agent: AgentDefinition) -> [any Tool] {
        let recipients: [any Tool] = team.members(agent.recipients).map(\.definition).map {
            HandOverTool(to: $0.name, description: "Hands the conversation to \($0.name). \($0.description)")
        }
        let consultants: [any Tool] = team.members(agent.consultants).map { [team] member in
            let other = member.definition
            return ConsultTool(name: "ask_\(other.name)", description: "Asks \(other.name). \(other.description)") {
                TeamProfile(team: team, first: member)
            }
        }
        return recipients + consultants
    }
}

/// Modifiers run from the outside in, so calls are dropped before any window is measured.
private struct HistoryPolicy: LanguageModelSession.DynamicProfileModifier {
    let history: AgentDefinition.History
    let model: any LanguageModel

    func body(content: Content) -> some DynamicProfile {
        var profile: any DynamicProfile = content.rollingWindow(size: .context)
        if let tokens = history.tokens { profile = profile.rollingWindow(size: .tokens(tokens)) }
        if let entries = history.entries { profile = profile.rollingWindow(entries: entries) }
        if history.dropsToolCalls { profile = profile.droppingEarlierTurnsCalls() }
        if let threshold = history.summaryThreshold {
            profile = profile.summarizeHistory(entryThreshold: threshold, model: model)
        }
        return LanguageModelSession.AnyDynamicProfile(profile)
    }
}
