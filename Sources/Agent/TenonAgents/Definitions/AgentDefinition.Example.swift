import TenonJSON
import TenonSchema
import TenonSession
import TenonSupport

extension AgentDefinition {
    /// A worked example in an agent's file, whose calls can be checked only once the tools are loaded.
    struct Example: Sendable {
        let worked: WorkedExample
        private let place: Place

        init(_ node: YAMLNode) throws {
            try node.allow(keys: ["prompt", "steps", "thought", "answer"])
            worked = try WorkedExample(
                node.required("prompt").string(), steps: node["steps"]?.items.map(Self.step) ?? [],
                thought: node["thought"]?.string() ?? "", answer: node.required("answer").string())
            place = node.place
        }

        /// Throws unless each call is a valid one of these tools, since a model copies it.
        func check(against tools: [any Tool], withheld: [String]) throws {
            for step in worked.steps where !withheld.contains(step.tool) {
                guard let tool = tools.first(where: { $0.name == step.tool }) else {
                    throw place.fault(
                        "This example calls '\(step.tool)', which the agent does not have."
                            + step.tool.suggestion(from: tools.map(\.name)))
                }
                if let refusal = try tool.parameters.compiled().refusal(ofArguments: step.arguments) {
                    throw place.fault("This example's call of \(step.tool) is not valid. \(refusal)")
                }
            }
        }

        private static func step(_ node: YAMLNode) throws -> WorkedExample.Step {
            try node.allow(keys: ["thought", "tool", "arguments", "output"])
            let arguments: JSON? = try node["arguments"].map { field in
                guard let json = try? JSON(parsing: field.string()) else {
                    throw field.fault(#"must be JSON in single quotes, such as '{"port": "Oban"}'."#)
                }
                return json
            }
            return try WorkedExample.Step(
                thought: node["thought"]?.string() ?? "", tool: node.required("tool").string(),
                arguments: GeneratedContent(exactly: arguments ?? [:]), output: node.required("output").string())
        }
    }
}
