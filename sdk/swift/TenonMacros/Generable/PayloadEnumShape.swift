import SwiftSyntax

/// An enum with payloads is generated as an object whose `type` names the case, followed by the payload's values.
struct PayloadEnumShape: GenerableShape {
    private struct Case {
        let name: TokenSyntax
        let payload: [(label: String?, field: Field)]

        var word: String { "\"\(name.unescaped)\"" }
        var fields: [Field] { payload.map(\.field) }

        /// The case's name followed by something for each value, as in `circle(radius: …)`.
        func spelled(_ value: (Field) -> String) -> String {
            let values = payload.map { ($0.label.map { "\($0): " } ?? "") + value($0.field) }
            return values.isEmpty ? name.text : "\(name.text)(\(values.joined(separator: ", ")))"
        }
    }

    private let cases: [Case]
    private let options: GenerableOptions

    init(cases: [EnumCaseElementSyntax], options: GenerableOptions) throws {
        self.options = options
        self.cases = try cases.map { element in
            let parameters = element.parameterClause.map { Array($0.parameters) } ?? []
            let payload: [(String?, Field)] = try parameters.enumerated().map { offset, parameter in
                let label: String? = parameter.firstName.flatMap { $0.text == "_" ? nil : $0.text }
                guard label != "type" else {
                    throw misuse("'type' holds the case's name in generated content; rename this label", at: parameter)
                }
                return (
                    label,
                    try Field(identifier: label ?? (offset == 0 ? "value" : "value\(offset)"), type: parameter.type)
                )
            }
            return Case(name: element.name, payload: payload)
        }
    }

    var schemaArguments: String {
        let pairs = cases.map { "\($0.word): \($0.fields.schemaProperties)" }
        return
            "representNilExplicitlyInGeneratedContent: \(options.explicitNil), cases: [\(pairs.joined(separator: ",\n"))]"
    }

    var contentBody: String {
        func binding(_ field: Field) -> String { "_\(field.identifier.filter { $0 != "`" })" }
        let branches = cases.map { choice in
            let content = choice.fields.content(
                leading: ["\"type\": \(choice.word)"], options: options, value: binding)
            return "case .\(choice.spelled { "let \(binding($0))" }): \(content)\n"
        }
        return "switch self {\n\(branches.joined())}"
    }

    var initializerBody: String {
        switchOverWords(
            "try content.value(String.self, forProperty: \"type\")",
            cases.map { ($0.word, ".\($0.spelled(\.reading))") })
    }

    var partialType: String? {
        """
        nonisolated \(options.access)indirect enum PartiallyGenerated: TenonSDK.ConvertibleFromGeneratedContent {
        \(cases.map { "case \($0.spelled(\.partialType))" }.joined(separator: "\n"))
        \(options.initializer(initializerBody))
        }
        """
    }
}
