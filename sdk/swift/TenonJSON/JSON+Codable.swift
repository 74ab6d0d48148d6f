import FoundationEssentials

/// Lets public `Codable` types hold JSON. A coder has no key order and holds numbers to 38 digits, so Tenon's own
/// files are written with ``JSON/text(_:)`` instead.
extension JSON: Codable {
    private struct Name: CodingKey {
        let stringValue: String
        var intValue: Int? { nil }

        init(stringValue: String) { self.stringValue = stringValue }
        init?(intValue: Int) { nil }
    }

    package init(from decoder: any Decoder) throws {
        if let members = try? decoder.container(keyedBy: Name.self) {
            let keys = members.allKeys.sorted { $0.stringValue < $1.stringValue }
            self = .object(Object(try keys.map { ($0.stringValue, try members.decode(JSON.self, forKey: $0)) }))
            return
        }
        let value: any SingleValueDecodingContainer = try decoder.singleValueContainer()
        if value.decodeNil() {
            self = .null
        } else if let bool = try? value.decode(Bool.self) {
            self = .bool(bool)
        } else if let string = try? value.decode(String.self) {
            self = .string(string)
        } else if let decimal = try? value.decode(Decimal.self), let number = Number(decimal.description) {
            self = .number(number)
        } else if let double = try? value.decode(Double.self) {
            self.init(double)
        } else {
            self = .array(try value.decode([JSON].self))
        }
    }

    package func encode(to encoder: any Encoder) throws {
        switch self {
        case .null:
            var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
            try container.encodeNil()
        case .bool(let value): try value.encode(to: encoder)
        case .string(let value): try value.encode(to: encoder)
        case .array(let value): try value.encode(to: encoder)
        case .number(let number):
            var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
            if let integer: Int = number.exactly() {
                try container.encode(integer)
            } else if Number(number.double) != number, let decimal = Decimal(string: number.description) {
                try container.encode(decimal)
            } else {
                try container.encode(number.double)
            }
        case .object(let members):
            var container = encoder.container(keyedBy: Name.self)
            for (key, value) in members { try container.encode(value, forKey: Name(stringValue: key)) }
        }
    }
}
