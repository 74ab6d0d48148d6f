import TenonJSON

/// Removes secrets from what a plugin or a server says. It stops accidents, not a secret disguised on purpose.
package struct Redactor: Sendable {
    private let spellings: [String]

    package init(secrets: some Sequence<String>) {
        let forms: [String] = secrets.flatMap { secret -> [String] in
            let escaped = String(JSON.string(secret).text().dropFirst().dropLast())
            // Printed output arrives a line at a time, so each long line of a secret counts too.
            let lines: [String] = secret.split(whereSeparator: \.isNewline).filter { $0.count >= 8 }.map(String.init)
            return [secret, escaped, secret.utf8.map(Self.percentEncoded).joined()] + lines
        }
        spellings = Set(forms).filter { !$0.isEmpty }.sorted { $0.count > $1.count }
    }

    package func scrub(_ text: String) -> String {
        spellings.isEmpty ? text : String(decoding: scrub(bytes: Array(text.utf8)), as: UTF8.self)
    }

    package func scrub(bytes: [UInt8]) -> [UInt8] {
        spellings.reduce(bytes) { $0.replacing($1.utf8, with: "[secret]".utf8) }
    }

    private static func percentEncoded(_ byte: UInt8) -> String {
        let character = Character(Unicode.Scalar(byte))
        let isPlain =
            character.isASCII && (character.isLetter || character.isNumber || "-._~".contains(character))
        return isPlain ? String(character) : "%" + String(0x100 + Int(byte), radix: 16, uppercase: true).dropFirst()
    }
}
