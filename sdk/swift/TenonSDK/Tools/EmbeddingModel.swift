/// Turns texts into vectors, so that texts of like meaning can be found.
public protocol EmbeddingModel: Sendable {
    /// Gives one vector for each text. With no texts it gives only the model's name.
    func embed(_ texts: [String]) async throws -> Embeddings
}

/// The vectors of some texts. Each has a length of 1, so the dot product of two is their cosine.
public struct Embeddings: Equatable, Sendable {
    /// Names what made the vectors. Store it with them, since those of two models cannot be compared.
    public let model: String
    /// One for each text, in order.
    public let vectors: [[Float]]

    /// Gathers a model's result.
    public init(model: String, vectors: [[Float]]) {
        self.model = model
        self.vectors = vectors
    }
}
