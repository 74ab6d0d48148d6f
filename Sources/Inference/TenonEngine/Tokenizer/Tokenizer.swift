/// Turns text into a model's tokens. Unlike its engine, a tokenizer can be used from any thread.
package protocol Tokenizer: Sendable {
    var vocabulary: Vocabulary { get }

    /// Encodes `text` as plain text: whatever it spells, the result holds only ``Vocabulary/Kind/normal`` tokens.
    func encode(_ text: String) -> [Token]
}

extension Tokenizer {
    /// Encodes text that the host wrote itself, where a marker's spelling stands for the marker.
    package func encode(trusted text: String) -> [Token] {
        vocabulary.split(trusted: text).flatMap { fragment in
            switch fragment {
            case .text(let text): encode(text)
            case .marker(let token): [token]
            }
        }
    }
}
