package import Foundation
package import TenonSession

/// An agent as a file or the command line describes it, before anything has been loaded or started.
package struct AgentDefinition: Sendable {
    /// A model by name: on this machine, or on a server if there is an endpoint.
    package struct Model: Hashable, Sendable {
        package var name: String?
        package var endpoint: URL?

        package init(name: String? = nil, endpoint: URL? = nil) {
            self.name = name
            self.endpoint = endpoint
        }
    }

    /// What the model is shown of a long conversation. Whatever it says, old turns give way to a full context.
    struct History: Sendable {
        var entries: Int?
        var tokens: Int?
        /// How many entries there may be before they are replaced with a summary.
        var summaryThreshold: Int?
        var dropsToolCalls: Bool = false
    }

    /// The file that it was read from, if any.
    package var url: URL?
    package var name: String = "agent"
    /// Tells other agents when to turn to this one.
    var description: String = ""
    package var instructions: String?
    package var model = Model()
    package var sources: [ToolSource] = []
    /// Applies to all of the sources, after their own selections.
    package var selection = ToolSelection()
    package var options = GenerationOptions()
    package var reasoningLevel: ContextOptions.ReasoningLevel?
    package var guards: LoopGuards = .forAgents
    package var looksUp: Bool = true
    var examples: [Example] = []
    var history = History()
    /// What the user should know of how its file was read.
    package var notices: [String] = []
    var skills: [SkillDefinition] = []
    var recipients: [Reference] = []
    var consultants: [Reference] = []

    package init() {}
}

extension AgentDefinition {
    /// Another agent's file, and the line that names it.
    struct Reference: Sendable {
        let url: URL
        let place: Place
    }
}
