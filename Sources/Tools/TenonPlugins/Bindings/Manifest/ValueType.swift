package import TenonJSON
import TenonSupport

/// A C type of fixed size that has a JSON form.
indirect enum ValueType: Sendable {
    case bool
    case integer(IntegerType)
    case float
    case double
    /// A pointer to text that ends with a zero.
    case string
    case enumeration([(name: String, value: Int128)], base: IntegerType)
    case structure([Member])

    struct Member: Sendable {
        let name: String
        let type: ValueType
        let description: String?
        let offset: Int
    }

    static let builtIn: [String: ValueType] = IntegerType.all.reduce(
        into: ["bool": .bool, "float": .float, "double": .double, "string": .string]
    ) { $0[$1.name] = .integer($1) }

    var size: Int {
        switch self {
        case .bool: 1
        case .integer(let type), .enumeration(_, let type): type.size
        case .float: 4
        case .double, .string: 8
        case .structure(let members): (members.last.map { $0.offset + $0.type.size } ?? 0).rounded(upTo: alignment)
        }
    }

    private var alignment: Int {
        if case .structure(let members) = self { members.map(\.type.size).max() ?? 1 } else { size }
    }

    var integerType: IntegerType? {
        switch self {
        case .integer(let type), .enumeration(_, let type): type
        default: nil
        }
    }

    var schema: JSON.Object {
        switch self {
        case .bool: ["type": "boolean"]
        case .integer(let type):
            ["type": "integer", "minimum": JSON(type.range.lowerBound), "maximum": JSON(type.range.upperBound)]
        case .float, .double: ["type": "number"]
        case .string: ["type": "string"]
        case .enumeration(let cases, _): ["type": "string", "enum": .array(cases.map { .string($0.name) })]
        case .structure(let members):
            .schema(members.map { ($0.name, $0.type.schema.described($0.description)) }, required: members.map(\.name))
        }
    }
}

extension ValueType {
    /// Reads an entry of a manifest's `types`, which may use the entries before it.
    init(declaration field: JSONReader, known: [String: ValueType]) throws {
        try field.allow(keys: "enum", "base", "struct")
        guard (field["enum"] == nil) != (field["struct"] == nil) else {
            throw field.fault("must have either an enum or a struct.")
        }
        self = try field["struct"].map { try .structure($0, known: known) } ?? .enumeration(field)
    }

    init(named name: String, at field: JSONReader, known: [String: ValueType]) throws {
        guard let type = known[name] else {
            let names = known.keys.sorted()
            throw field.fault(
                "names no type: '\(name)'. The types of values are \(names.joined(separator: ", "))."
                    + name.suggestion(from: names + Binding.specialTypes.sorted()))
        }
        self = type
    }

    private static func enumeration(_ field: JSONReader) throws -> ValueType {
        guard let base = builtIn[try field["base"]?.string() ?? "int32"]?.integerType else {
            throw field.fault(at: "base", "must be an integer type.")
        }
        let cases = try field.table("enum").map { name, number in
            guard let value = base.value(of: number.json) else { throw number.fault("must fit in \(base.name).") }
            return (name, value)
        }
        guard !cases.isEmpty else { throw field.fault(at: "enum", "must have at least one case.") }
        return .enumeration(cases, base: base)
    }

    private static func structure(_ field: JSONReader, known: [String: ValueType]) throws -> ValueType {
        var members: [Member] = []
        for entry in try field.elements() {
            try entry.allow(keys: "name", "type", "description")
            let name = try entry.required("name").identifier()
            let type = try ValueType(named: entry.required("type").string(), at: entry.required("type"), known: known)
            if case .structure = type { throw entry.fault(at: "type", "is a struct, and structs must be flat.") }
            if members.contains(where: { $0.name == name }) { throw entry.fault(at: "name", "is used twice.") }
            let offset: Int = (members.last.map { $0.offset + $0.type.size } ?? 0).rounded(upTo: type.size)
            members.append(
                Member(name: name, type: type, description: try entry["description"]?.string(), offset: offset))
        }
        guard !members.isEmpty else { throw field.fault("must have at least one member.") }
        return .structure(members)
    }
}

/// One of C's integer types.
package struct IntegerType: Sendable {
    package static let all: [Self] = [true, false].flatMap { sign in
        [1, 2, 4, 8].map { Self(size: $0, isSigned: sign) }
    }

    package let size: Int
    let isSigned: Bool

    package init(size: Int, isSigned: Bool) {
        self.size = size
        self.isSigned = isSigned
    }

    package var name: String { "\(isSigned ? "" : "u")int\(size * 8)" }

    package var range: ClosedRange<Int128> {
        let count: Int128 = 1 << (size * 8)
        return isSigned ? -count / 2...count / 2 - 1 : 0...count - 1
    }

    /// A JSON number's value, if it is whole and fits.
    func value(of json: JSON) -> Int128? {
        json.number?.exactly(Int128.self).flatMap { range.contains($0) ? $0 : nil }
    }
}

extension JSON.Object {
    /// The schema of an object that has these properties and no others.
    static func schema(_ properties: [(String, JSON.Object)], required: [String]) -> Self {
        [
            "type": "object", "properties": .object(Self(properties.map { ($0, .object($1)) })),
            "required": .array(required.map(JSON.string)), "additionalProperties": false,
        ]
    }

    package func described(_ description: String?) -> Self {
        var schema = self
        schema["description"] = description.map(JSON.string)
        return schema
    }
}

extension Int {
    fileprivate func rounded(upTo step: Int) -> Int { (self + step - 1) / step * step }
}
