import TenonSDK

/// Takes the embedding model's place, with the same vectors on every machine. Texts are alike if they share words.
struct StandInEmbeddings: EmbeddingModel {
    /// As many as the default model gives.
    private static let width: Int = 384

    func embed(_ texts: [String]) -> Embeddings {
        Embeddings(model: "stand-in", vectors: texts.map(Self.vector))
    }

    /// Counts the words, each at the place that its FNV-1a hash gives.
    private static func vector(of text: String) -> [Float] {
        var counts = [Float](repeating: 0, count: width)
        let words = text.lowercased().split { !$0.isLetter && !$0.isNumber }
        for word in words.isEmpty ? [""] : words {
            let hash: UInt32 = word.utf8.reduce(2_166_136_261) { ($0 ^ UInt32($1)) &* 16_777_619 }
            counts[Int(hash) % width] += 1
        }
        let length = counts.reduce(0) { $0 + $1 * $1 }.squareRoot()
        return counts.map { $0 / length }
    }
}
