/// What a model may write: values that fit schemas, and the syntax around them.
package indirect enum Grammar: Sendable, ExpressibleByStringLiteral {
    /// One part of a ``Grammar/permutation(_:separator:)``.
    package struct Part: Sendable {
        let grammar: Grammar
        let isRequired: Bool

        package init(_ grammar: Grammar, isRequired: Bool) {
            self.grammar = grammar
            self.isRequired = isRequired
        }
    }

    /// This text, in any tokens that spell it.
    case literal(String)
    /// This token, which is usually a marker.
    case token(Int32)
    case sequence([Grammar])
    /// One of these, of which there must be at least one.
    case choice([Grammar])
    /// One or more, and at most `limit`.
    case list(Grammar, separator: Grammar, limit: Int? = nil)
    /// The parts in any order, each at most once.
    case permutation([Part], separator: Grammar)
    /// Any text, or none, that contains none of these.
    case text(excluding: [String])
    /// Nothing, a space, or a new line with its indentation.
    case whitespace
    case value(ValueGrammar, Notation)

    package init(stringLiteral text: String) { self = .literal(text) }

    package static func optional(_ grammar: Self) -> Self { .choice(["", grammar]) }

    /// Zero or more.
    package static func repeated(_ grammar: Self) -> Self { .optional(.list(grammar, separator: "")) }
}

/// How a value is written.
package enum Notation: Equatable, Sendable {
    /// JSON, with optional whitespace after `{`, `[`, `,` and `:` and before `}` and `]`.
    case json
    /// JSON with one space after `,` and `:` and no other whitespace, which leaves the most text forced.
    /// A string has a `\u` escape only where its schema demands a control character.
    case spacedJSON
    /// A string as it is, without quotes and never containing `before`. Any other value as JSON, or as Python
    /// spells `True`, `False` and `None`.
    case bare(before: String)
    /// JSON without whitespace or escapes, with bare keys, and with this token in place of quotation marks.
    case delimited(by: Int32)
}
