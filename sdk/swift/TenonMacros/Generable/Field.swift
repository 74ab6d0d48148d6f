import SwiftSyntax

/// A struct's stored property, or one value in an enum case's payload.
struct Field {
    /// The name in Swift source, with any backticks.
    let identifier: String
    let type: TypeSyntax
    private let guides: [AttributeSyntax]

    init(identifier: String, type: TypeSyntax, guides: [AttributeSyntax] = []) throws {
        let inner = type.wrappedType ?? type
        if inner.is(DictionaryTypeSyntax.self) || inner.is(TupleTypeSyntax.self) || inner.is(FunctionTypeSyntax.self) {
            throw misuse(
                "a model cannot generate '\(inner.trimmed)'; use a @Generable struct, or an array of them", at: type)
        }
        self.identifier = identifier
        self.type = type.trimmed
        self.guides = guides
    }

    /// The name in JSON, as a string literal.
    var key: String { "\"\(identifier.filter { $0 != "`" })\"" }

    var partialType: String { "\(type.wrappedType ?? type).PartiallyGenerated?" }

    var reading: String { "try content.value(forProperty: \(key))" }

    var schemaProperty: String {
        let description =
            guides.lazy.compactMap { $0.argument("description") }.first.map { "description: \($0), " } ?? ""
        let limits: [String] = guides.flatMap(\.labeledArguments).filter { $0.label == nil }.map { argument in
            argument.expression.is(RegexLiteralExprSyntax.self)
                ? ".pattern(\(argument.expression.trimmed))" : argument.expression.trimmedDescription
        }
        return "TenonSDK.GenerationSchema.Property(name: \(key), \(description)type: (\(type)).self, "
            + "guides: [\(limits.joined(separator: ", "))])"
    }
}

extension [Field] {
    var schemaProperties: String { "[\n\(map(\.schemaProperty).joined(separator: ",\n"))\n]" }

    /// An expression for the content of these fields, after any `leading` pairs.
    func content(leading: [String] = [], id: String = "nil", options: GenerableOptions, value: (Field) -> String)
        -> String
    {
        let pairs = leading + map { "\($0.key): \(value($0))" }
        return "TenonSDK.GeneratedContent(properties: [\(pairs.isEmpty ? ":" : pairs.joined(separator: ", "))], "
            + "id: \(id), representNilExplicitly: \(options.explicitNil))"
    }
}
