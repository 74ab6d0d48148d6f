public import FoundationEssentials
public import TenonSDK

extension Transcript {
    /// The calls that the model made in one round.
    public struct ToolCalls: Sendable, Identifiable, Equatable, CustomStringConvertible, RandomAccessCollection {
        /// Identifies it within the transcript.
        public var id: String
        private let calls: [ToolCall]

        /// Groups calls.
        public init(id: String = UUID().uuidString, _ calls: some Sequence<ToolCall>) {
            self.id = id
            self.calls = Array(calls)
        }

        /// The position of the first call.
        public var startIndex: Int { 0 }
        /// The position after the last call.
        public var endIndex: Int { calls.count }
        /// The call at a position.
        public subscript(position: Int) -> ToolCall { calls[position] }
        /// The calls, one on each line.
        public var description: String { map(\.description).joined(separator: "\n") }
    }

    /// One call of a tool.
    public struct ToolCall: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Pairs the call with its output.
        public var id: String
        /// Details that the app or the model attached.
        public var metadata: [String: GeneratedContent]
        /// The tool's name.
        public var toolName: String
        /// The arguments.
        public var arguments: GeneratedContent

        /// Creates a value from its parts.
        public init(
            id: String, metadata: [String: any ConvertibleToGeneratedContent] = [:], toolName: String,
            arguments: GeneratedContent
        ) {
            self.id = id
            self.metadata = metadata.mapValues(\.generatedContent)
            self.toolName = toolName
            self.arguments = arguments
        }

        /// The name and arguments.
        public var description: String { "\(toolName)(\(arguments.jsonString))" }

        /// Nine letters and digits, which is the one form that every server's template accepts.
        package static func makeID() -> String { String(UUID().uuidString.lowercased().filter { $0 != "-" }.suffix(9)) }
    }

    /// A tool's reply to one call.
    public struct ToolOutput: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// The call's identifier.
        public var id: String
        /// The tool's name.
        public var toolName: String
        /// The content.
        public var segments: [Segment]
        /// Whether the call failed, so that the content is the reason.
        public var isFailure: Bool

        /// Creates a value from its parts.
        public init(id: String, toolName: String, segments: [Segment], isFailure: Bool = false) {
            self.id = id
            self.toolName = toolName
            self.segments = segments
            self.isFailure = isFailure
        }

        /// The content as text.
        public var description: String { segments.text }
    }
}
