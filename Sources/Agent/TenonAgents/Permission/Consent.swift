package import Foundation
package import TenonPlugins
package import TenonSupport

/// Keeps an agent's file, or a saved conversation, from granting itself anything that the user has not agreed to.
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
        try await require(agent.demands(beyond: user), of: url, in: user.home)
    }

    /// Asks about whatever a file demands that the user has not agreed to before.
    package func require(_ all: [String], of url: URL, in home: Home) async throws {
        guard !isGiven else { return }
        let store = TrustStore(home: home)
        let demands = try store.unapproved(all, of: url)
        guard !demands.isEmpty else { return }
        // Each demand is kept to one line, so that a file cannot push one off the screen.
        let list = "\(url.path) asks to:" + demands.map { "\n  - \($0.replacing("\n", with: "\\n"))" }.joined()
        switch try await confirm("Allow this, now and in future?", list, false) {
        case .yes, .always: try await store.approve(demands, of: url)
        case .no: throw TenonError(.permissionNeeded, "The agent was not started.")
        case nil: throw TenonError(.permissionNeeded, "\(list)\nTo agree, run it in a terminal or pass --trust.")
        }
    }
}
