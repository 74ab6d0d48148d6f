import Foundation
package import TenonPlugins
import TenonSupport

/// Keeps an agent's file from granting itself anything that the user has not agreed to.
package struct Consent: Sendable {
    private let isGiven: Bool
    private let confirm: Confirm

    /// With `isGiven`, the user agrees for this run alone, and nothing is stored.
    package init(isGiven: Bool, confirm: @escaping Confirm) {
        self.isGiven = isGiven
        self.confirm = confirm
    }

    package func require(for agent: AgentDefinition, beyond user: Plugin.Options) async throws {
        guard !isGiven, let url = agent.url else { return }
        let store = TrustStore(home: user.home)
        let demands = try store.unapproved(await agent.demands(beyond: user), of: url)
        guard !demands.isEmpty else { return }
        // Each demand is kept to one line, so that a file cannot push one off the screen.
        let list = "\(url.path) asks to:" + demands.map { "\n  - \($0.replacing("\n", with: "\\n"))" }.joined()
        switch try await confirm("Allow this, now and in future?", list) {
        case true?: try await store.approve(demands, of: url)
        case false?: throw TenonError(.permissionNeeded, "The agent was not started.")
        case nil: throw TenonError(.permissionNeeded, "\(list)\nTo agree, run it in a terminal or pass --trust.")
        }
    }
}
