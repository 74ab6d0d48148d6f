import TenonJSON
import TenonLocal
public import TenonSession

/// Counts come from the model's own tokenizer and chat template.
extension SystemLanguageModel: TokenCountingModel {
    /// The tokens of a request that holds these entries.
    public func tokenCount(for entries: some Collection<Transcript.Entry>) async throws -> Int {
        try await load()
        return try await local.tokenCount(for: Array(useCase.applied(to: Transcript(entries: entries))))
    }

    /// The tokens of a request that holds this prompt alone.
    public func tokenCount(for prompt: some PromptRepresentable) async throws -> Int {
        try await tokenCount(for: [Transcript.Entry.prompt(.init(segments: .init(prompt.promptRepresentation.parts)))])
    }

    /// The tokens of a request that holds these instructions alone.
    public func tokenCount(for instructions: Instructions) async throws -> Int {
        try await tokenCount(segments: .init(instructions.parts), tools: [])
    }

    /// The tokens of a request that offers these tools and holds nothing else.
    public func tokenCount(for tools: [any Tool]) async throws -> Int {
        try await tokenCount(segments: [], tools: tools)
    }

    /// The tokens of a request that asks for an answer in this schema and holds nothing else.
    public func tokenCount(for schema: GenerationSchema) async throws -> Int {
        try await tokenCount(for: [Transcript.Entry.prompt(.init(segments: [], responseFormat: .init(schema: schema)))])
    }

    private func tokenCount(segments: [Transcript.Segment], tools: [any Tool]) async throws -> Int {
        let entry = Transcript.Instructions(segments: segments, toolDefinitions: tools.map { .init(tool: $0) })
        return try await tokenCount(for: [Transcript.Entry.instructions(entry)])
    }
}
