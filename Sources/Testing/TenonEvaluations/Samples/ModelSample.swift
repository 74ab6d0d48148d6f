public import TenonSession

/// One input to an evaluation.
public protocol SampleProtocol: Sendable {
    /// The type of a right answer.
    associatedtype ExpectedValue

    /// The right answer, if there is one.
    var expected: ExpectedValue? { get }
}

/// An input that is a prompt for a model.
public protocol ModelSampleProtocol: SampleProtocol {
    /// What the model is asked.
    var prompt: Prompt { get }
    /// The tool calls that it should make, if they matter.
    var expectations: TrajectoryExpectation? { get }
}

/// A prompt, and what should come of it.
public struct ModelSample<ExpectedValue: Sendable>: ModelSampleProtocol {
    /// What the model is asked.
    public var prompt: Prompt
    /// The right answer, if there is one.
    public var expected: ExpectedValue?
    /// Instructions for this sample's session.
    public var instructions: Instructions?
    /// The schema of a structured answer.
    public var generationSchema: GenerationSchema?
    /// The tool calls that the model should make, if they matter.
    public var expectations: TrajectoryExpectation?

    /// Creates a sample from a `String` or a `Prompt`.
    public init(
        prompt: some PromptRepresentable, expected: ExpectedValue? = nil,
        instructions: (any InstructionsRepresentable)? = nil, generationSchema: GenerationSchema? = nil,
        expectations: TrajectoryExpectation? = nil
    ) {
        self.prompt = Prompt(prompt)
        self.expected = expected
        self.instructions = instructions?.instructionsRepresentation
        self.generationSchema = generationSchema
        self.expectations = expectations
    }
}

extension ModelSample: Decodable where ExpectedValue: Decodable {
    private enum Key: CodingKey { case prompt, expected, instructions }

    /// Reads `prompt`, and `expected` and `instructions` if they are there.
    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: Key.self)
        self.init(
            prompt: try fields.decode(String.self, forKey: .prompt),
            expected: try fields.decodeIfPresent(ExpectedValue.self, forKey: .expected),
            instructions: try fields.decodeIfPresent(String.self, forKey: .instructions))
    }
}
