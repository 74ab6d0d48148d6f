import SwiftSyntax

/// An enum without payloads is generated as one word: a case's raw string, or else its name.
struct WordEnumShape: GenerableShape {
    private let cases: [(identifier: String, word: String)]

    init(cases: [EnumCaseElementSyntax]) {
        self.cases = cases.map {
            (
                $0.name.text,
                $0.rawValue?.value.as(StringLiteralExprSyntax.self)?.trimmedDescription ?? "\"\($0.name.unescaped)\""
            )
        }
    }

    var schemaArguments: String { "anyOf: [\(cases.map(\.word).joined(separator: ", "))]" }

    var contentBody: String {
        "switch self {\n\(cases.map { "case .\($0.identifier): \($0.word).generatedContent\n" }.joined())}"
    }

    var initializerBody: String {
        switchOverWords("try content.value(String.self)", cases.map { ($0.word, ".\($0.identifier)") })
    }

    var partialType: String? { nil }
}

/// Statements that set `self` by a generated word, and throw for any other.
func switchOverWords(_ subject: String, _ cases: [(word: String, value: String)]) -> String {
    """
    switch \(subject) {
    \(cases.map { "case \($0.word): self = \($0.value)" }.joined(separator: "\n"))
    default: throw TenonSDK.GeneratedContent.ParsingError(rawContent: content.jsonString, \
    debugDescription: "Expected one of: " + [\(cases.map(\.word).joined(separator: ", "))].joined(separator: ", ") + ".")
    }
    """
}
