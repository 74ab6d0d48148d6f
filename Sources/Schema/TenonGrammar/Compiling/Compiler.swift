import TenonJSON
import TenonSchema
import TenonSupport

/// Turns a schema into shapes: one for each set of claims that some part of a value must meet.
final class Compiler {
    let schema: Schema
    let undeclaredProperties: ValueGrammar.UndeclaredProperties
    let expander: Expander
    private(set) var shapes: [Shape] = [Shape(forms: Compiler.anyForms), Shape()]
    private(set) var widenings = Interner<Widening>()
    var patterns: [ExactText: Language] = [:]
    /// The subschema whose shape is being built.
    private(set) var origin: Schema.ID = Schema.root
    private var identifiers: [[Claim]: Shape.ID] = [:]
    private var pending: ArraySlice<(id: Shape.ID, claims: [Claim])> = []

    /// Validating a listed value visits every alternative, so the time grows with the square of their number.
    private static let maximumValidatedAlternatives: Int = 512

    private static let anyForms: [Shape.Form] =
        Shape.Form.booleans + [
            .null, .number(.anyNumber), .text(.anyText), .array(ArrayRule(rest: Shape.any)),
            .object(ObjectRule([]) { _ in [ObjectRule.Other(key: .anyText, value: Shape.any)] }),
        ]

    init(_ schema: Schema, undeclaredProperties: ValueGrammar.UndeclaredProperties) {
        self.schema = schema
        self.undeclaredProperties = undeclaredProperties
        expander = Expander(schema)
    }

    /// Builds every shape, and returns that of the whole value.
    func compile() throws(TenonError) -> Shape.ID {
        let root = shape(for: [.holds(Schema.root)])
        while let (id, claims) = pending.popFirst() {
            origin = shapes[id].origin
            guard identifiers.count <= 10_000 + 4 * schema.nodes.count else {
                throw TenonError(
                    .limitExceeded, schemaAt: schema.nodes[origin].pointer,
                    "combines with other subschemas in too many ways. Use fewer recursive allOf, oneOf and not.")
            }
            let forms = forms(meeting: claims)
            shapes[id].forms = forms
        }
        return root
    }

    /// The shape of the values that meet `claims`, which is built later if it is new.
    func shape(for claims: [Claim]) -> Shape.ID {
        var essential: [Claim] = []
        for var claim in claims {
            while case .holds(let id) = claim, schema.nodes[id].keywords.count == 1,
                case .reference(let target) = schema.nodes[id].keywords[0]
            {
                claim = .holds(target)
            }
            switch (claim, schema.nodes[claim.id].keywords.first) {
            case (.holds, nil), (.fails, .never?): continue
            case (.holds, .never?), (.fails, nil): return Shape.none
            default: if !essential.contains(claim) { essential.append(claim) }
            }
        }
        essential.sort()
        guard let first = essential.first else { return Shape.any }
        if let id = identifiers[essential] { return id }
        let id = add(Shape(origin: first.id))
        identifiers[essential] = id
        pending.append((id, essential))
        return id
    }

    func add(_ shape: Shape) -> Shape.ID {
        shapes.append(shape)
        return shapes.count - 1
    }

    func widen(_ reason: String, at id: Schema.ID? = nil) {
        _ = widenings.number(of: Widening(pointer: schema.nodes[id ?? origin].pointer, reason: reason))
    }

    private func forms(meeting claims: [Claim]) -> [Shape.Form] {
        var forms = [Shape.Form]()
        var values = [JSON]()
        var allowsFractions = false
        let alternatives = expander.alternatives(of: Conjunction(claims, in: schema))
        for alternative in alternatives {
            guard let listed = alternative.values else {
                forms += self.forms(of: alternative)
                continue
            }
            allowsFractions = allowsFractions || alternative.types == .number
            let typed: [JSON] = listed.filter { alternative.types.contains(Types(of: $0)) }
            if alternative.isPlain {
                values += typed
            } else if alternatives.count > Self.maximumValidatedAlternatives {
                widen("it has too many alternatives to mask them together with its other conditions")
                values += typed
            } else {
                values += typed.filter { value in
                    claims.allSatisfy { schema.accepts(value, at: $0.id) == ($0 == .holds($0.id)) }
                }
            }
        }
        return values.isEmpty ? forms : forms + self.forms(listing: values, allowsFractions: allowsFractions)
    }

    private func forms(of conjunction: Conjunction) -> [Shape.Form] {
        let types = conjunction.possibleTypes
        let excluded = conjunction.excludedValues
        var forms: [Shape.Form] = []
        if types.contains(.null), !excluded.contains(.null) { forms.append(.null) }
        if types.contains(.boolean) {
            forms += zip([true, false], Shape.Form.booleans).filter { !excluded.contains(.bool($0.0)) }.map(\.1)
        }
        if !types.isDisjoint(with: .number), let rule = numberRule(for: conjunction) { forms.append(.number(rule)) }
        if types.contains(.string), let rule = textRule(for: conjunction) { forms.append(.text(rule)) }
        if types.contains(.array) { forms.append(.array(arrayRule(for: conjunction))) }
        if types.contains(.object), let rule = objectRule(for: conjunction) { forms.append(.object(rule)) }

        guard !forms.isEmpty else { return [] }
        for part in conjunction.unmasked where !types.isDisjoint(with: part.types) {
            widen(part.reason, at: part.origin)
        }
        if excluded.contains(where: { types.intersection([.array, .object]).contains(Types(of: $0)) }) {
            widen("ruling out one array or object is not masked")
        }
        return forms
    }

    /// Follows required parts from an empty shape down to the cause.
    func explainEmptiness(of root: Shape.ID, in table: ShapeTable) -> TenonError {
        var id = root
        var visited = Set([root])
        while let part = shapes[id].forms.flatMap(\.requiredParts).first(where: { !table.hasValues($0) }),
            part != Shape.none
        {
            guard visited.insert(part).inserted, visited.count <= ShapeTable.maximumDepth else {
                return TenonError(
                    schemaAt: schema.nodes[shapes[part].origin].pointer,
                    "requires values nested without end, or more than \(ShapeTable.maximumDepth) deep. "
                        + "Make one of the nested parts optional.")
            }
            id = part
        }
        let grid = "\(NumberRule.wholeDigits) digits before the point and \(NumberRule.fractionDigits) after"
        let isNumeric = Conjunction([.holds(shapes[id].origin)], in: schema).types.isSubset(of: .number)
        return TenonError(
            schemaAt: schema.nodes[shapes[id].origin].pointer,
            "accepts no value\(isNumeric && id != Shape.none ? " of up to \(grid)" : ""). Loosen one of its conditions."
        )
    }
}
