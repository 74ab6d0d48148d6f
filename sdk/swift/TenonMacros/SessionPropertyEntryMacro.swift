import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// Turns a stored-looking property into a key type and accessors that use it.
enum SessionPropertyEntryMacro: AccessorMacro, PeerMacro {
    static func expansion(
        of node: AttributeSyntax, providingAccessorsOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) throws -> [AccessorDeclSyntax] {
        let key = "__Key_\(try entry(declaration, in: context).name)"
        return ["get { self[\(raw: key).self] }", "set { self[\(raw: key).self] = newValue }"]
    }

    static func expansion(
        of node: AttributeSyntax, providingPeersOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) throws -> [DeclSyntax] {
        // The accessor expansion reports any misuse.
        guard let (name, type, value) = try? entry(declaration, in: context) else { return [] }
        let defaultValue =
            type.map { "static var defaultValue: \($0.trimmed) { \(value) }" } ?? "static let defaultValue = \(value)"
        return [
            """
            private enum __Key_\(raw: name): TenonSDK.SessionPropertyKey {
                static var name: String { \(literal: name) }
                \(raw: defaultValue)
            }
            """
        ]
    }

    private static func entry(
        _ declaration: some DeclSyntaxProtocol, in context: some MacroExpansionContext
    ) throws -> (name: String, type: TypeSyntax?, value: ExprSyntax) {
        let owner: String? = context.lexicalContext.first?.as(ExtensionDeclSyntax.self)?.extendedType.trimmedDescription
        guard owner?.hasSuffix("SessionPropertyValues") == true, let variable = declaration.as(VariableDeclSyntax.self),
            variable.bindingSpecifier.tokenKind == .keyword(.var), let binding = variable.bindings.first,
            let name = binding.pattern.as(IdentifierPatternSyntax.self)?.identifier.unescaped
        else {
            throw misuse(
                "put @SessionPropertyEntry on a 'var' in an extension of SessionPropertyValues", at: declaration)
        }
        let type: TypeSyntax? = binding.typeAnnotation?.type
        guard let value = binding.initializer?.value.trimmed ?? (type?.wrappedType == nil ? nil : "nil") else {
            throw misuse("give '\(name)' a default value, or an optional type", at: binding)
        }
        return (name, type, value)
    }
}
