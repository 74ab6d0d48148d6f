public import TenonSession

/// Phones a friend: it puts one question to a child session, which sees nothing else of this one.
///
/// The child has the parent's model and guards unless its profile sets others. Children nest at most three deep.
public struct ConsultTool<Friend: LanguageModelSession.DynamicProfile>: Tool {
    /// The name by which the model calls it.
    public let name: String
    /// What the friend knows.
    public let description: String

    private let friend: @Sendable () -> sending Friend

    /// Creates a tool that starts a session with a new profile for each question.
    public init(
        name: String, description: String,
        @LanguageModelSession.DynamicProfileBuilder profile: @escaping @Sendable () -> sending Friend
    ) {
        self.name = name
        self.description = description
        friend = profile
    }

    /// One property, `question`.
    public var parameters: GenerationSchema {
        let question = GenerationSchema.Property(
            name: "question", description: "The whole question, with every fact that it needs.", type: String.self)
        return GenerationSchema(type: GeneratedContent.self, name: "Arguments", properties: [question])
    }

    /// Returns the child session's answer.
    public func call(arguments: GeneratedContent) async throws -> String {
        guard let services = CallingSession.current else {
            throw ToolFailure("'\(name)' can only be called by a session.")
        }
        return try await services.ask(arguments.value(forProperty: "question"), of: friend())
    }
}
