import TenonJSON
import TenonSDK
import TenonSchema
import TenonSupport

extension WorkedExample {
    /// Reads one of a manifest's. Its calls must be valid, since a model copies them.
    init(_ reader: JSONReader, tools: [Manifest.Entry]) throws {
        let steps = try reader.list("steps").map { step in
            let name = try step.required("tool").string()
            let arguments = step["arguments"]?.json ?? [:]
            guard let tool = tools.first(where: { $0.name == name }) else {
                throw step.fault("calls '\(name)', which is no tool here.\(name.suggestion(from: tools.map(\.name)))")
            }
            if let refusal = tool.parameters.refusal(ofArguments: arguments) {
                throw step.fault("is not a valid call. \(refusal)")
            }
            return try Step(
                thought: step["thought"]?.string() ?? "", tool: name, arguments: GeneratedContent(exactly: arguments),
                output: step.required("output").string())
        }
        try self.init(
            reader.required("prompt").string(), steps: steps, thought: reader["thought"]?.string() ?? "",
            answer: reader.required("answer").string())
    }
}
