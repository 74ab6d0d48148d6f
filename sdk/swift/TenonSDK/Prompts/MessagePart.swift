package import FoundationEssentials
import TenonJSON

/// One piece of a prompt, of instructions or of a tool's output.
package enum MessagePart: Sendable {
    case text(String)
    case structure(GeneratedContent, typeName: String)
    case image(URL, label: String?)

    init<Value: ConvertibleToGeneratedContent>(_ value: Value) {
        let content = value.generatedContent
        self = content.json.string.map(Self.text) ?? .structure(content, typeName: "\(Value.self)")
    }
}

extension [MessagePart] {
    /// The parts as lines of text, with structures as JSON and without images.
    package var text: String {
        compactMap { part in
            switch part {
            case .text(let text): text
            case .structure(let content, _): content.jsonString
            case .image: nil
            }
        }
        .joined(separator: "\n")
    }
}

extension MessagePart {
    /// The media type and the base-64 text of an image that is held in a `data:` URL.
    package var embeddedImage: (type: String, data: String)? {
        guard case .image(let url, _) = self, case let text = url.absoluteString,
            let head = text.prefixMatch(of: /data:([^;,]+);base64,/)
        else { return nil }
        return (String(head.1), String(text[head.range.upperBound...]))
    }
}
