import SwiftSyntax
import SwiftSyntaxMacros

/// Expands to nothing: `@Generable` reads the attribute. This only checks that it is where that will happen.
enum GuideMacro: PeerMacro {
    static func expansion(
        of node: AttributeSyntax, providingPeersOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) throws -> [DeclSyntax] {
        guard let variable = declaration.as(VariableDeclSyntax.self), variable.bindings.allSatisfy(variable.isSettable)
        else {
            throw misuse(
                "put @Guide on a stored property that the model generates, not a constant or computed one", at: node)
        }
        guard context.lexicalContext.first?.as(StructDeclSyntax.self)?.attributes.named("Generable").isEmpty == false
        else {
            throw misuse("@Guide has no effect here; add @Generable to the enclosing struct", at: node)
        }
        return []
    }
}
