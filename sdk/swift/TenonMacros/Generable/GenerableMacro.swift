import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// Derives a `Generable` conformance. The initializer goes in an extension, so a struct keeps its memberwise one.
enum GenerableMacro: MemberMacro, ExtensionMacro {
    static func expansion(
        of node: AttributeSyntax, providingMembersOf declaration: some DeclGroupSyntax,
        conformingTo protocols: [TypeSyntax], in context: some MacroExpansionContext
    ) throws -> [DeclSyntax] {
        let options = GenerableOptions(node, on: declaration)
        let shape: any GenerableShape = try shape(of: declaration, options: options)
        let members: [String?] = [
            """
            nonisolated \(options.access)static var generationSchema: TenonSDK.GenerationSchema {
            TenonSDK.GenerationSchema(type: Self.self, \(options.naming)\(shape.schemaArguments))
            }
            """,
            "nonisolated \(options.access)var generatedContent: TenonSDK.GeneratedContent {\n\(shape.contentBody)\n}",
            shape.partialType,
        ]
        return members.compactMap { $0.map { "\(raw: $0)" } }
    }

    static func expansion(
        of node: AttributeSyntax, attachedTo declaration: some DeclGroupSyntax,
        providingExtensionsOf type: some TypeSyntaxProtocol, conformingTo protocols: [TypeSyntax],
        in context: some MacroExpansionContext
    ) throws -> [ExtensionDeclSyntax] {
        let options = GenerableOptions(node, on: declaration)
        // The member expansion reports any misuse.
        guard let shape = try? shape(of: declaration, options: options) else { return [] }
        let conformance = protocols.isEmpty ? "" : ": nonisolated TenonSDK.Generable"
        return [
            try ExtensionDeclSyntax(
                "extension \(type.trimmed)\(raw: conformance) {\n\(raw: options.initializer(shape.initializerBody))\n}")
        ]
    }

    private static func shape(of declaration: some DeclGroupSyntax, options: GenerableOptions) throws
        -> any GenerableShape
    {
        if let structure = declaration.as(StructDeclSyntax.self) { return try StructShape(structure, options: options) }
        guard let enumeration = declaration.as(EnumDeclSyntax.self) else {
            throw misuse(
                "@Generable needs a value type; declare this as a struct or an enum", at: declaration.introducer)
        }
        let cases = enumeration.memberBlock.members.flatMap {
            $0.decl.as(EnumCaseDeclSyntax.self).map { Array($0.elements) } ?? []
        }
        guard !cases.isEmpty else { throw misuse("a @Generable enum needs at least one case", at: enumeration.name) }
        return cases.allSatisfy { $0.parameterClause == nil }
            ? WordEnumShape(cases: cases) : try PayloadEnumShape(cases: cases, options: options)
    }
}

/// The source text that differs between the kinds of type.
protocol GenerableShape {
    var schemaArguments: String { get }
    var contentBody: String { get }
    var initializerBody: String { get }
    /// The declaration of `PartiallyGenerated`, where the type itself will not do.
    var partialType: String? { get }
}

/// What the attribute and the declaration's modifiers ask for.
struct GenerableOptions {
    let access: String
    /// The schema's `name:` and `description:` arguments, each followed by a comma.
    let naming: String
    let explicitNil: ExprSyntax

    init(_ attribute: AttributeSyntax, on declaration: some DeclGroupSyntax) {
        access =
            declaration.modifiers.contains(.public)
            ? "public " : declaration.modifiers.contains(.package) ? "package " : ""
        naming = ["name", "description"].compactMap { label in attribute.argument(label).map { "\(label): \($0), " } }
            .joined()
        explicitNil = attribute.argument("representNilExplicitlyInGeneratedContent") ?? "false"
    }

    func initializer(_ body: String) -> String {
        "nonisolated \(access)init(_ content: TenonSDK.GeneratedContent) throws {\n\(body)\n}"
    }
}
