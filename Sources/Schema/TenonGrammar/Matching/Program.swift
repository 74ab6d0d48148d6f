import TenonJSON

/// A grammar with its parts numbered. It owns every rule that a ``Frame`` refers to.
struct Program: Sendable {
    enum Node: Sendable {
        case literal(Literal)
        case token(Int32)
        case sequence([Int])
        case choice([Int])
        case list(Int, separator: Int, counts: Counts)
        case permutation([(node: Int, isRequired: Bool)], separator: Int)
        case text(TextRule)
        case whitespace
        /// A value that has one of `forms`, and whose parts are written as `sites[site]` says.
        case value([Shape.Form], site: Int)
    }

    /// A schema and a way to write its values.
    struct Site: Sendable {
        let table: ShapeTable
        let syntax: Syntax
    }

    private(set) var nodes: [Node] = []
    private(set) var sites: [Site] = []
    private(set) var root: Int = 0
    /// The tokens that the grammar names.
    private(set) var tokens: [Int32] = []
    private var freeTexts: [[String]: TextRule] = [:]

    init(_ grammar: Grammar) { root = add(grammar) }

    private mutating func add(_ node: Node) -> Int {
        if case .token(let token) = node, !tokens.contains(token) { tokens.append(token) }
        nodes.append(node)
        return nodes.count - 1
    }

    private mutating func add(_ grammar: Grammar) -> Int {
        let node: Node =
            switch grammar {
            case .literal(let text): text.isEmpty ? .sequence([]) : .literal(Literal(text))
            case .token(let token): .token(token)
            case .sequence(let parts): .sequence(parts.map { add($0) })
            case .choice(let options): .choice(options.map { add($0) })
            case .list(let item, let separator, let limit):
                .list(add(item), separator: add(separator), counts: Counts(max: limit ?? .max))
            case .permutation(let parts, let separator):
                .permutation(parts.map { (add($0.grammar), $0.isRequired) }, separator: add(separator))
            case .text(let excluded): .text(freeText(excluding: excluded))
            case .whitespace: .whitespace
            case .value(let value, .bare(let closer)): bare(value, before: closer)
            case .value(let value, let notation): .value(value.forms, site: site(for: value, notation))
            }
        return add(node)
    }

    private mutating func site(for value: ValueGrammar, _ notation: Notation) -> Int {
        if case .delimited(let token) = notation, !tokens.contains(token) { tokens.append(token) }
        sites.append(Site(table: value.table, syntax: Syntax(notation)))
        return sites.count - 1
    }

    private mutating func freeText(excluding texts: [String]) -> TextRule {
        let rule: TextRule = freeTexts[texts] ?? TextRule(Language(withoutAnyOf: texts.filter { !$0.isEmpty }))
        freeTexts[texts] = rule
        return rule
    }

    private mutating func bare(_ value: ValueGrammar, before closer: String) -> Node {
        let free = freeText(excluding: [closer])
        var options = [Int]()
        var others = [Shape.Form]()
        for form in value.forms {
            switch form {
            case .text(let rule):
                let raw: TextRule =
                    rule === TextRule.anyText ? free : TextRule(rule.language.intersection(free.language))
                if !raw.isEmpty { options.append(add(.text(raw) as Node)) }
                continue
            case .constant(.bool(let value), _): options.append(add(Grammar.literal(value ? "True" : "False")))
            case .constant(.null, _): options.append(add(Grammar.literal("None")))
            default: break
            }
            others.append(form)
        }
        let site = site(for: value, .json)
        return .choice(others.isEmpty ? options : options + [add(Node.value(others, site: site))])
    }
}
