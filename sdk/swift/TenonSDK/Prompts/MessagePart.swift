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
