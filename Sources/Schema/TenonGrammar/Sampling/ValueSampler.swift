package import TenonJSON
package import TenonSchema
package import TenonSupport

/// Makes values that satisfy a schema, for testing what receives them.
package struct ValueSampler: Sendable {
    package enum Style: CaseIterable, Sendable {
        /// Short words, small numbers and some of the optional parts.
        case typical
        /// The lowest numbers, the shortest strings and only the required parts.
        case smallest
        /// The highest numbers, long strings and arrays, and every optional part.
        case largest
        /// Values that careless code mishandles: escapes, format directives, astral characters, integer limits.
        case awkward
    }

    /// Where the grammar is wider than the schema, a value may need several tries to pass the validator.
    private static let attempts: Int = 40

    private let schema: Schema
    private let grammar: ValueGrammar

    package init(_ schema: Schema) throws(TenonError) {
        self.schema = schema
        grammar = try ValueGrammar(schema, undeclaredProperties: .omitted)
    }

    /// A valid value, or `nil` if none was found. The same seed gives the same value.
    package func sample(_ style: Style, using generator: inout SeededGenerator) -> JSON? {
        for attempt in 0..<Self.attempts {
            var draw = Draw(
                table: grammar.table, style: attempt < Self.attempts / 2 ? style : .typical, random: generator)
            let value: JSON? = draw.value(of: grammar.root, depth: 0)
            generator = draw.random
            if let value, schema.accepts(value) { return value }
            if draw.size > Draw.maximumSize, attempt > 1 { break }
        }
        return nil
    }
}
