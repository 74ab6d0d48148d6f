import SwiftSyntax

/// A struct is generated as an object of its stored properties, in the order declared.
struct StructShape: GenerableShape {
    private let options: GenerableOptions
    private var fields: [Field] = []
    /// A property of type `GenerationID`, which is filled in rather than generated.
    private var identity: String?
    private let isEquatable: Bool

    private static let readIdentity: String = "content.id ?? TenonSDK.GenerationID()"

    init(_ declaration: StructDeclSyntax, options: GenerableOptions) throws {
        self.options = options
        let conformances = declaration.inheritanceClause?.inheritedTypes.map(\.type.trimmedDescription) ?? []
        isEquatable = conformances.contains("Equatable") || conformances.contains("Hashable")
        for variable in declaration.memberBlock.members.compactMap({ $0.decl.as(VariableDeclSyntax.self) }) {
            let bindings = Array(variable.bindings)
            for (offset, binding) in bindings.enumerated() where variable.isSettable(binding) {
                // In `let x, y: Int`, one annotation serves the names before it.
                let annotated =
                    binding.initializer == nil ? bindings[offset...].first { $0.typeAnnotation != nil } : binding
                guard let name = binding.pattern.as(IdentifierPatternSyntax.self)?.identifier.text,
                    let type = annotated?.typeAnnotation?.type
                else {
                    throw misuse(
                        "@Generable needs this property's type; write it out, as in 'var count: Int'", at: binding)
                }
                if type.trimmedDescription == "GenerationID" {
                    identity = name
                } else {
                    fields.append(try Field(identifier: name, type: type, guides: variable.attributes.named("Guide")))
                }
            }
        }
    }

    var schemaArguments: String {
        "representNilExplicitlyInGeneratedContent: \(options.explicitNil), properties: \(fields.schemaProperties)"
    }

    var contentBody: String {
        fields.content(id: identity.map { "self.\($0)" } ?? "nil", options: options) { "self.\($0.identifier)" }
    }

    var initializerBody: String { assignments(identity: identity) }

    var partialType: String? {
        let identity: String? = fields.contains { $0.identifier == "id" } ? nil : "id"
        let properties: [String] =
            (identity.map { ["\($0): TenonSDK.GenerationID"] } ?? [])
            + fields.map { "\($0.identifier): \($0.partialType)" }
        let comparisons = ((identity.map { [$0] } ?? []) + fields.map(\.identifier)).map {
            "TenonSDK.GeneratedContent.partsAreEqual(left.\($0), right.\($0))"
        }
        let equality =
            "\(options.access)static func == (left: Self, right: Self) -> Bool { \(comparisons.joined(separator: " && ")) }"
        return """
            nonisolated \(options.access)struct PartiallyGenerated: Identifiable, TenonSDK.ConvertibleFromGeneratedContent\(isEquatable ? ", Equatable" : "") {
            \(properties.map { "\(options.access)var \($0)" }.joined(separator: "\n"))
            \(options.initializer(assignments(identity: identity)))\(isEquatable ? "\n" + equality : "")
            }
            """
    }

    private func assignments(identity: String?) -> String {
        ((identity.map { ["self.\($0) = \(Self.readIdentity)"] } ?? [])
            + fields.map { "self.\($0.identifier) = \($0.reading)" })
            .joined(separator: "\n")
    }
}
