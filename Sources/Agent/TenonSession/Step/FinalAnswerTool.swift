public import TenonSDK

/// Lets a turn in required mode end without throwing.
///
/// The session offers it once another tool has been called. Its argument becomes the response, and the call itself
/// stays out of the transcript. In the other modes it is not offered.
public struct FinalAnswerTool: Tool {
    /// The name by which the model calls it.
    public let name: String = "final_answer"
    /// What the model is told.
    public let description: String = "Gives the final answer to the user."
    /// One property, `answer`: text, or the structure that the prompt asked for.
    public let parameters: GenerationSchema

    static let property: String = "answer"

    /// Creates the tool.
    public init() { self.init(answer: nil) }

    init(answer schema: GenerationSchema?) {
        parameters = (schema ?? String.generationSchema).nested(in: Self.property)
    }

    /// Returns the answer. A session reads it directly.
    public func call(arguments: GeneratedContent) async throws -> GeneratedContent {
        try arguments.value(GeneratedContent.self, forProperty: Self.property)
    }
}
