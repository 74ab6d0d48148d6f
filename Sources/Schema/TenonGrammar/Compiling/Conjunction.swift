import TenonJSON
import TenonSchema

/// That a value satisfies a subschema, or that it does not.
enum Claim: Hashable, Comparable {
    case holds(Schema.ID)
    case fails(Schema.ID)

    var id: Schema.ID {
        switch self {
        case .holds(let id), .fails(let id): id
        }
    }
}

/// Something that is asked of a value: a keyword, or a part of the opposite of one.
enum Condition {
    case claim(Claim)
    case keyword(Keyword)
    case noneOf([JSON])
    case notMultiple(of: JSON.Number)
    case notText(Keyword)
    case member(String, Claim)
    case absent(String)
    case item(Int, Claim)
    /// Something that masks cannot express.
    case unmasked(String)

    static func holds(_ id: Schema.ID) -> Self { .claim(.holds(id)) }
    static func fails(_ id: Schema.ID) -> Self { .claim(.fails(id)) }
    static func type(_ types: Types) -> Self { .keyword(.type(types)) }
}

/// Conditions that one value must all meet, gathered from any number of subschemas.
struct Conjunction {
    /// A keyword that can be met in several ways, and its subschema.
    typealias Choice = (keyword: Keyword, origin: Schema.ID)

    var types: Types = .all
    var values: [JSON]?
    /// Whether nothing but ``types`` and ``values`` has been asked.
    var isPlain: Bool = true
    var excludedValues: [JSON] = []

    var minimum: NumberRule.Units?
    var maximum: NumberRule.Units?
    var steps: [NumberRule.Units] = []
    var excludedSteps: [NumberRule.Units] = []

    var lengths = Counts()
    /// `pattern` and `format`.
    var texts: [(keyword: Keyword, isNegated: Bool, origin: Schema.ID)] = []

    var itemCounts = Counts()
    var items: [(prefix: [Schema.ID], rest: Schema.ID?)] = []
    var hasUniqueItems: Bool = false
    var itemClaims: [(index: Int, claim: Claim)] = []

    var memberCounts = Counts()
    var properties: [Keyword.Properties] = []
    var memberClaims: [(name: String, claim: Claim)] = []
    var required: [String] = []
    var absent: [String] = []
    var propertyNames: [Schema.ID] = []
    var order: [String]?

    /// What is left out, and the types of value that it concerns.
    var unmasked: [(types: Types, reason: String, origin: Schema.ID)] = []
    /// What has yet to be split into alternatives.
    var choices: [Choice] = []
    var failures: [Schema.ID] = []
    /// The references that have been followed and the failures that have been noted, so that none is added twice.
    var taken: Set<Claim> = []

    /// The types that are not ruled out at a glance.
    var possibleTypes: Types {
        var possible: Types = values.map { $0.reduce(into: []) { $0.insert(Types(of: $1)) } } ?? .all
        if lengths.isEmpty { possible.remove(.string) }
        if itemCounts.isEmpty { possible.remove(.array) }
        if memberCounts.isEmpty || absent.contains(where: isRequired) { possible.remove(.object) }
        return possible.intersection(types)
    }

    func isRequired(_ name: String) -> Bool { required.contains { ExactText($0) == ExactText(name) } }

    /// What is asked of the property called `name`, or `nil` if it must be absent.
    func claims(onMember name: String) -> [Claim]? {
        if absent.contains(where: { ExactText($0) == ExactText(name) }) { return nil }
        var claims: [Claim] = []
        for keyword in properties { claims += keyword.schemas(for: name).lazy.map(Claim.holds) }
        for member in memberClaims where ExactText(member.name) == ExactText(name) { claims.append(member.claim) }
        return claims
    }

    /// How many items at the start of an array have conditions of their own.
    var tupleLength: Int { (items.map(\.prefix.count) + itemClaims.map { $0.index + 1 }).max() ?? 0 }

    func claims(onItem index: Int) -> [Claim] {
        items.compactMap { index < $0.prefix.count ? $0.prefix[index] : $0.rest }.map(Claim.holds)
            + itemClaims.filter { $0.index == index }.map(\.claim)
    }
}
