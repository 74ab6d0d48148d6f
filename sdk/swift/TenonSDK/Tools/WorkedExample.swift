package import TenonJSON

/// A whole turn that shows a small model how to use some tools.
///
/// Invent its data. A model may copy it into an answer, where it counts as made up.
public struct WorkedExample: Sendable, Hashable {
    /// A call, with the thought that led to it and what came back.
    public struct Step: Sendable, Hashable {
        package let thought: String
        package let tool: String
        package let arguments: JSON
        package let output: String

        /// Describes a call. A lookup has no thought.
        public init(thought: String = "", tool: String, arguments: GeneratedContent, output: String) {
            self.thought = thought
            self.tool = tool
            self.arguments = arguments.json
            self.output = output
        }
    }

    package let prompt: String
    package let steps: [Step]
    package let thought: String
    package let answer: String

    /// Describes a turn: the user's words, the calls, and the last thought before the answer.
    public init(_ prompt: String, steps: [Step], thought: String = "", answer: String) {
        self.prompt = prompt
        self.steps = steps
        self.thought = thought
        self.answer = answer
    }

    var json: JSON {
        let steps: [JSON] = steps.map {
            [
                "thought": .string($0.thought), "tool": .string($0.tool), "arguments": $0.arguments,
                "output": .string($0.output),
            ]
        }
        return [
            "prompt": .string(prompt), "steps": .array(steps), "thought": .string(thought), "answer": .string(answer),
        ]
    }
}
