import Foundation
import TenonAgents
import TenonPlugins
import TenonSupport

/// Keeps an agent's file from granting itself anything that the user has not agreed to.
struct Consent {
    static let flag = Flag("trust", "Agree, for this run, to what the agent's file asks for.")

    private let isGiven: Bool

    init(_ arguments: Arguments) { isGiven = arguments.has(Self.flag) }

    func require(for agent: AgentDefinition, beyond user: Plugin.Options) async throws {
        guard !isGiven, let url = agent.url else { return }
        let store = TrustStore(home: user.home)
        let demands: [String] = try store.unapproved(await agent.demands(beyond: user), of: url)
        guard !demands.isEmpty else { return }
        // Each demand is kept to one line, so that a file cannot push one off the screen.
        let list: String = "\(url.path) asks to:" + demands.map { "\n  - \($0.replacing("\n", with: "\\n"))" }.joined()
        switch try await LineEditor.confirm("Allow this, now and in future?", about: list) {
        case true?: try await store.approve(demands, of: url)
        case false?: throw TenonError(.permissionNeeded, "The agent was not started.")
        case nil: throw TenonError(.permissionNeeded, "\(list)\nTo agree, run it in a terminal or pass --trust.")
        }
    }
}
