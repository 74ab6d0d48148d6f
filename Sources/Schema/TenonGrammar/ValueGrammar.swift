package import TenonSchema
package import TenonSupport

/// A schema compiled for generation. It depends on no vocabulary, and never changes.
package struct ValueGrammar: Sendable {
    /// What to do where an object declares properties and says nothing of others.
    package enum UndeclaredProperties: Sendable {
        /// Any others may be written, as JSON Schema has it.
        case allowed
        /// No others are written, which keeps a model from inventing arguments.
        case omitted
    }

    /// One way to be an object, for call syntaxes that write its properties in a notation of their own.
    package struct ObjectForm: Sendable {
        package struct Member: Sendable {
            package let name: String
            package let isRequired: Bool
            package let value: ValueGrammar
        }

        /// The declared properties that can have a value, in the schema's order.
        package let members: [Member]
        /// Whether the schema asks for that order.
        package let isOrdered: Bool
    }

    let table: ShapeTable
    let root: Shape.ID
    /// Where the masks allow more than the schema does. Without any, every value that they allow is valid.
    package let widenings: [Widening]

    /// Fails for a schema that accepts no value, or that is too intricate.
    package init(_ schema: Schema, undeclaredProperties: UndeclaredProperties = .allowed) throws(TenonError) {
        let compiler = Compiler(schema, undeclaredProperties: undeclaredProperties)
        root = try compiler.compile()
        table = ShapeTable(compiler.shapes)
        widenings = compiler.widenings.values
        guard table.hasValues(root) else { throw compiler.explainEmptiness(of: root, in: table) }
    }

    private init(_ root: Shape.ID, within whole: Self) {
        self.root = root
        table = whole.table
        widenings = whole.widenings
    }

    var forms: [Shape.Form] { table.shapes[root].forms }

    /// The types that a value can have.
    package var types: Types { forms.reduce([]) { $0.union($1.types) } }

    package var objectForms: [ObjectForm] {
        forms.compactMap { form in
            guard case .object(let rule) = form else { return nil }
            let members: [ObjectForm.Member] = rule.order.map { rule.members[$0] }.filter { table.hasValues($0.value) }
                .map {
                    ObjectForm.Member(name: $0.name, isRequired: $0.isRequired, value: Self($0.value, within: self))
                }
            return ObjectForm(members: members, isOrdered: rule.isOrdered)
        }
    }
}
