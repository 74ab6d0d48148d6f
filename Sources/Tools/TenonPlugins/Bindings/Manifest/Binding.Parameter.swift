import TenonJSON
import TenonSchema
import TenonSupport

extension Binding {
    /// One parameter of a C function: how it is passed, and where its value comes from.
    struct Parameter: Sendable {
        enum Form: Sendable {
            case value(ValueType)
            /// The address of one value.
            case reference(ValueType)
            /// The address of several.
            case buffer(Content)
            /// The session's opaque pointer or, as an output, the place to put it.
            case context
            case null
        }

        enum Content: Sendable {
            case text
            /// Bytes, which are hexadecimal in JSON.
            case bytes
            case elements(ValueType)

            var stride: Int { if case .elements(let type) = self { type.size } else { 1 } }
        }

        enum Source: Equatable, Sendable {
            case argument(default: JSON?)
            case fixed(JSON)
            case setting(section: String, key: String)
            case length(of: String)
            /// Nothing: the function fills it in, or it is the context.
            case unset
        }

        static let maximumBufferSize: Int = 4 << 20

        let name: String
        let form: Form
        let source: Source
        /// Whether the function writes to it.
        let isOutput: Bool
        /// The room in an output buffer, or the exact length of an array that has no length beside it.
        let count: Int?
        /// The function that frees a string that this parameter receives.
        let free: String?
        private(set) var schema: JSON.Object

        var content: Content? { if case .buffer(let content) = form { content } else { nil } }

        var valueType: ValueType? {
            switch form {
            case .value(let type), .reference(let type): type
            default: nil
            }
        }

        /// Keeps an array short enough for the type that carries its length.
        mutating func limitCount(to limit: Int128) {
            guard case .elements = content, limit < Self.maximumBufferSize else { return }
            if schema["maxItems"]?.int ?? .max > limit { schema["maxItems"] = JSON(limit) }
        }
    }
}

extension Binding.Parameter {
    private static let constraints: [String] = [
        "minimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "maxItems", "default",
    ]

    init(_ field: JSONReader, types: [String: ValueType]) throws {
        try field.allow(
            keys: "name", "type", "description", "direction", "value", "config", "secret", "length_of", "count",
            "capacity", "free", "minimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "maxItems",
            "default")
        let direction: String? = try field["direction"]?.string()
        guard [nil, "in", "out", "inout"].contains(direction) else {
            throw field.fault(at: "direction", "must be in, out or inout.")
        }
        name = try field.required("name").identifier()
        isOutput = direction == "out" || direction == "inout"
        form = try Self.form(of: field, direction: direction, types: types)
        source = try Self.source(of: field, form: form, direction: direction)
        count = try Self.count(of: field, form: form, isFilledIn: source == .unset)
        free = try field["free"]?.string()
        schema = [:]
        let receivesString = if case .reference(.string) = form { true } else { false }
        if free != nil, !receivesString {
            throw field.fault(at: "free", "is only for a string with the direction out and no capacity.")
        }
        schema = try makeSchema(field)
        switch source {
        case .fixed(let value): try check(value, at: "value", of: field)
        case .argument(let value?): try check(value, at: "default", of: field)
        default: break
        }
    }

    private static func form(of field: JSONReader, direction: String?, types: [String: ValueType]) throws -> Form {
        let typeField = try field.required("type")
        let name = try typeField.string()
        if field.json["value"] == .null {
            guard ["pointer", "string", "bytes"].contains(name) || name.hasSuffix("[]") else {
                throw field.fault(at: "value", "can be null only for a pointer, a string or an array.")
            }
            return .null
        }
        switch name {
        case "pointer": throw field.fault("is a pointer, so it needs \"value\": null.")
        case "context": return .context
        case "bytes": return .buffer(.bytes)
        case "string" where direction == "out" && field["capacity"] == nil: return .reference(.string)
        case "string": return .buffer(.text)
        case _ where name.hasSuffix("[]"):
            return .buffer(.elements(try ValueType(named: String(name.dropLast(2)), at: typeField, known: types)))
        default:
            let type = try ValueType(named: name, at: typeField, known: types)
            return direction == nil ? .value(type) : .reference(type)
        }
    }

    private static func source(of field: JSONReader, form: Form, direction: String?) throws -> Source {
        let given: [String] = ["value", "config", "secret", "length_of", "default"].filter { field[$0] != nil }
        guard given.count < 2 else { throw field.fault("cannot have both \(given[0]) and \(given[1]).") }
        if let buffer = try field["length_of"]?.string() { return .length(of: buffer) }
        let isContext = if case .context = form { true } else { false }
        if isContext || direction == "out" {
            if let key = given.first { throw field.fault(at: key, "has no use here, since nothing is passed in.") }
            return .unset
        }
        if let value = field.json["value"] { return .fixed(value) }
        if let key = try field["config"]?.string() { return .setting(section: "config", key: key) }
        if let key = try field["secret"]?.string() { return .setting(section: "secrets", key: key) }
        return .argument(default: field["default"]?.json)
    }

    private static func count(of field: JSONReader, form: Form, isFilledIn: Bool) throws -> Int? {
        let (key, other) = isFilledIn ? ("capacity", "count") : ("count", "capacity")
        if field[other] != nil {
            throw field.fault(at: other, "does not apply: an output buffer has a capacity, and an input has a count.")
        }
        guard case .buffer(let content) = form else {
            if field[key] != nil { throw field.fault(at: key, "is only for a string, bytes or an array.") }
            return nil
        }
        guard isFilledIn || field[key] != nil else { return nil }
        let count = try field.required(key).integer(Int.self)
        let limit = maximumBufferSize / content.stride
        guard (1...limit).contains(count) else { throw field.fault(at: key, "must be from 1 to \(limit).") }
        return count
    }

    private func makeSchema(_ field: JSONReader) throws -> JSON.Object {
        var schema: JSON.Object =
            switch content {
            case .text: ["type": "string"]
            case .bytes: ["type": "string", "pattern": "^([0-9a-fA-F]{2})\(count.map { "{\($0)}" } ?? "*")$"]
            case .elements(let type): ["type": "array", "items": .object(type.schema)]
            case nil: valueType?.schema ?? [:]
            }
        if case .elements = content, let count { (schema["minItems"], schema["maxItems"]) = (JSON(count), JSON(count)) }
        for key in Self.constraints {
            guard let value = field[key]?.json else { continue }
            if ["minimum", "maximum"].contains(key), let type = valueType?.integerType, type.value(of: value) == nil {
                throw field.fault(at: key, "must fit in \(type.name).")
            }
            schema[key] = value
        }
        do {
            _ = try Schema(.object(schema))
        } catch {
            throw field.fault("has a limit that cannot be used. " + error.message)
        }
        return schema.described(try field["description"]?.string())
    }

    private func check(_ value: JSON, at key: String, of field: JSONReader) throws {
        if case .null = form { return }
        guard let violation = try Schema(.object(schema)).violations(in: value).first else { return }
        throw field.fault(at: key, "\(violation.message).")
    }
}
