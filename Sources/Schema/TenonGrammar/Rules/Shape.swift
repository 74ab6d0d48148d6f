import TenonJSON
import TenonSchema

/// The values that may stand in one place, as a union of forms.
struct Shape: Sendable {
    /// A position in ``ShapeTable/shapes``. Shapes refer to each other by it, which allows recursion.
    typealias ID = Int

    enum Form: Sendable {
        /// One value with one spelling.
        case constant(JSON, Literal)
        case number(NumberRule)
        case text(TextRule)
        case array(ArrayRule)
        case object(ObjectRule)

        static let null: Self = Self(.null)
        static let booleans: [Self] = [Self(true), Self(false)]

        init(_ constant: JSON) { self = .constant(constant, Literal(constant.text())) }

        var types: Types {
            switch self {
            case .constant(let value, _): Types(of: value)
            case .number(let rule): rule.isInteger ? .integer : .number
            case .text: .string
            case .array: .array
            case .object: .object
            }
        }
    }

    /// The shape of every value.
    static let any: ID = 0
    /// The shape of no value.
    static let none: ID = 1

    /// The subschema that the shape came from.
    var origin: Schema.ID = Schema.root
    var forms: [Form] = []
}

/// Fixed bytes.
final class Literal: Sendable {
    let bytes: [UInt8]

    init(_ text: String) { bytes = Array(text.utf8) }
}

final class ArrayRule: Sendable {
    let prefix: [Shape.ID]
    let rest: Shape.ID
    let counts: Counts
    /// Whether items must differ, which samples respect and masks do not.
    let isUnique: Bool

    init(prefix: [Shape.ID] = [], rest: Shape.ID, counts: Counts = Counts(), isUnique: Bool = false) {
        self.isUnique = isUnique
        self.prefix = prefix
        self.rest = rest
        self.counts = counts
    }

    func item(at index: Int) -> Shape.ID { index < prefix.count ? prefix[index] : rest }
}

final class ObjectRule: Sendable {
    struct Member {
        let name: String
        let value: Shape.ID
        let isRequired: Bool
    }

    /// Properties that are not declared by name.
    struct Other {
        let key: TextRule
        let value: Shape.ID
    }

    /// In the order of the words of ``names``.
    let members: [Member]
    let names: Trie
    /// Positions in ``members``, in the order in which the schema gives them.
    let order: [Int]
    /// Whether that order is the only one allowed.
    let isOrdered: Bool
    let others: [Other]
    let counts: Counts

    /// - Parameters:
    ///   - declared: The named properties, in order.
    ///   - isOrdered: Whether they must come in that order.
    ///   - counts: How many properties there may be.
    ///   - others: Gives the other properties, from the names that they must avoid.
    init(_ declared: [Member], isOrdered: Bool = false, counts: Counts = Counts(), others: (Trie) -> [Other]) {
        let sorted = declared.indices.sorted { declared[$0].name.precedes(declared[$1].name) }
        members = sorted.map { declared[$0] }
        order = sorted.indices.sorted { sorted[$0] < sorted[$1] }
        names = Trie(sortedTexts: members.lazy.map(\.name))
        self.isOrdered = isOrdered
        self.counts = counts
        self.others = others(names)
    }
}
