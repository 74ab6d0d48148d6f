import TenonEngine
import TenonSession
import TenonSupport

extension LocalLanguageModel {
    /// The size of OpenAI's `cl100k_base`, and the SHA-256 of its tokens, each with a zero byte after it.
    private static let openAIVocabulary: (count: Token, digest: String) = (
        100_256, "ea3fdfb96955dde21f03c02e1caa02399e8a1f7b033daa1411e9603b59b24a05"
    )

    /// Spells tokens of `cl100k_base`, with which the vocabularies of SmolLM3 and Llama 3 begin.
    ///
    /// There are no texts if this model's is another, if the model is not on an engine in this process, or if a number is no token.
    package func texts(ofOpenAITokens lists: [[Int32]]) async throws -> [String]? {
        let tokens = 0..<Self.openAIVocabulary.count
        guard isDownloaded, lists.joined().allSatisfy(tokens.contains) else { return nil }
        guard try await isMasked(continuing: Transcript()) else { return nil }
        let vocabulary = try await loaded().vocabulary
        guard vocabulary.count >= tokens.count else { return nil }
        var spellings: [UInt8] = []
        for token in tokens {
            spellings += vocabulary.bytes(of: token)
            spellings.append(0)
        }
        return SHA256.hexDigest(of: spellings) == Self.openAIVocabulary.digest ? lists.map(vocabulary.text) : nil
    }
}
