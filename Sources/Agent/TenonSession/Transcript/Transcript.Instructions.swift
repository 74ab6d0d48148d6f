public import FoundationEssentials
public import TenonSDK
import TenonSupport

extension Transcript {
    /// The standing directions and the tools that the model is given.
    public struct Instructions: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Identifies it within the transcript.
        public var id: String
        /// The content.
        public var segments: [Segment]
        /// The tools.
        public var toolDefinitions: [ToolDefinition]

        /// Creates a value from its parts.
        public init(id: String = UUID().uuidString, segments: [Segment], toolDefinitions: [ToolDefinition]) {
            self.id = id
            self.segments = segments
            self.toolDefinitions = toolDefinitions
        }

        /// The content as text.
        public var description: String { segments.text }
    }

    /// What a model is told about a tool.
    public struct ToolDefinition: Sendable, Equatable {
        /// The name by which it is called.
        public var name: String
        /// What it does.
        public var description: String
        /// The schema of its arguments.
        public var parameters: GenerationSchema

        /// Creates a value from its parts.
        public init(name: String, description: String, parameters: GenerationSchema) {
            self.name = name
            self.description = description
            self.parameters = parameters
        }

        /// Whether a prompt should show the parameters.
        package var includesSchemaInInstructions: Bool = true
        /// Whether a call may change something outside the conversation.
        package var changesState: Bool = false
        /// The instructions of the plugin or server that the tool comes from.
        package var advice: String = ""
        package var traits: ToolTraits = ToolTraits()

        /// Describes a tool.
        public init(tool: some Tool) {
            self.init(name: tool.name, description: tool.description, parameters: tool.parameters)
            includesSchemaInInstructions = tool.includesSchemaInInstructions
            changesState = tool.changesState
            advice = (tool as? any AdvisedTool)?.advice ?? ""
            traits = tool.sourceTraits
        }

        /// Leaves out what a saved transcript does not hold, so that one equals the transcript that it was saved from.
        public static func == (left: Self, right: Self) -> Bool {
            left.name == right.name && left.description == right.description && left.parameters == right.parameters
        }
    }
}

extension String {
    /// The instructions of the plugins and servers that some tools come from, each once.
    package init(advice: [String]) {
        self = advice.filter { !$0.isEmpty }.removingDuplicates(by: \.self).joined(separator: "\n")
    }
}
