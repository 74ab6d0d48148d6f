import SwiftSyntax

extension TokenSyntax {
    /// The identifier without the backticks that let it be a keyword.
    var unescaped: String { text.filter { $0 != "`" } }
}

extension TypeSyntax {
    /// `T`, when this is `T?` or `Optional<T>`.
    var wrappedType: TypeSyntax? {
        if let optional = self.as(OptionalTypeSyntax.self) { return optional.wrappedType.trimmed }
        guard let named = self.as(IdentifierTypeSyntax.self), named.name.text == "Optional" else { return nil }
        return named.genericArgumentClause?.arguments.first?.argument.as(TypeSyntax.self)?.trimmed
    }
}

extension AttributeSyntax {
    var labeledArguments: [LabeledExprSyntax] { arguments?.as(LabeledExprListSyntax.self).map(Array.init) ?? [] }

    func argument(_ label: String) -> ExprSyntax? {
        labeledArguments.first { $0.label?.text == label }?.expression.trimmed
    }
}

extension AttributeListSyntax {
    /// The attributes with this name, whether or not a module qualifies it.
    func named(_ name: String) -> [AttributeSyntax] {
        compactMap { $0.as(AttributeSyntax.self) }
            .filter { $0.attributeName.trimmedDescription.split(separator: ".").last == name[...] }
    }
}

extension DeclModifierListSyntax {
    func contains(_ keyword: Keyword) -> Bool { contains { $0.name.tokenKind == .keyword(keyword) } }
}

extension VariableDeclSyntax {
    /// Whether each instance stores a value that an initializer may set.
    func isSettable(_ binding: PatternBindingSyntax) -> Bool {
        if modifiers.contains(.static) || modifiers.contains(.lazy) { return false }
        if bindingSpecifier.tokenKind == .keyword(.let) { return binding.initializer == nil }
        switch binding.accessorBlock?.accessors {
        case nil: return true
        case .accessors(let accessors):
            return accessors.allSatisfy { ["willSet", "didSet"].contains($0.accessorSpecifier.text) }
        default: return false
        }
    }
}
