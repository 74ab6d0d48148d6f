import TenonJSON
import TenonLocal
import TenonRemote
import TenonSession

/// Answers requests for embeddings.
struct Embedder {
    let model: LocalEmbeddingModel
    /// The served model, whose vocabulary may be able to spell OpenAI's tokens.
    let speller: LocalLanguageModel?

    func reply(to request: EmbeddingRequest) async throws -> (reply: JSON, tokenCount: Int) {
        let (embeddings, tokenCount) = try await model.embedCounting(texts(of: request.input))
        return (
            try Rejection.ofClient { try request.reply(vectors: embeddings.vectors, tokenCount: tokenCount) },
            tokenCount
        )
    }

    private func texts(of input: EmbeddingRequest.Input) async throws -> [String] {
        switch input {
        case .texts(let texts): return texts
        case .tokens(let lists):
            if let texts = try await speller?.texts(ofOpenAITokens: lists) { return texts }
            throw Rejection(
                400, "invalid_value",
                """
                The served model's vocabulary cannot spell these token numbers, so send texts. \
                In LangChain, set check_embedding_ctx_length=False.
                """, member: "input")
        }
    }
}
