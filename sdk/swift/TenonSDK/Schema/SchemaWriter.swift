import TenonJSON

/// Writes declared schemas as one JSON Schema document: the root inline, and other named types under `$defs`.
struct SchemaWriter {
    private enum Identity: Hashable {
        case type(ObjectIdentifier, name: String)
        case dynamic(name: String)
    }

    private var pointers: [Identity: String] = [:]
    private var definitions = JSON.Object()
    private let dependencies: [String: SchemaNode.Definition]

    static func document(for root: SchemaNode, dependencies: [String: SchemaNode.Definition] = [:]) -> JSON {
        var writer = SchemaWriter(dependencies: dependencies)
        let schema = writer.write(root, isRoot: true)
        return writer.definitions.isEmpty ? schema : merge(schema, ["$defs": .object(writer.definitions)])
    }

    private mutating func write(_ node: SchemaNode, isRoot: Bool = false) -> JSON {
        switch node {
        case .document(let document): isRoot ? document : embed(document)
        case .type(let type): write(type.generationSchema.node, isRoot: isRoot)
        case .array(let element): ["type": "array", "items": write(element)]
        case .refined(let node, let keywords): keywords.reduce(write(node, isRoot: isRoot), Self.merge)
        case .reference(let name): dependencies[name].map { write($0, isRoot: isRoot) } ?? ["$ref": "#/$defs/\(name)"]
        case .named(let definition): write(definition, isRoot: isRoot)
        }
    }

    private mutating func write(_ definition: SchemaNode.Definition, isRoot: Bool) -> JSON {
        // A list of words is shorter in place than behind a reference, and easier for a model to read.
        if case .strings = definition.body { return expand(definition, titled: isRoot) }
        let identity: Identity =
            definition.owner.map { .type($0, name: definition.name) } ?? .dynamic(name: definition.name)
        if let pointer = pointers[identity] { return ["$ref": .string(pointer)] }
        if isRoot {
            pointers[identity] = "#"
            return expand(definition, titled: true)
        }
        let key = reserveKey(for: definition.name)
        pointers[identity] = "#/$defs/\(key)"
        let schema = expand(definition, titled: true)
        definitions[key] = schema
        return ["$ref": "#/$defs/\(key)"]
    }

    private mutating func expand(_ definition: SchemaNode.Definition, titled: Bool) -> JSON {
        let heading: JSON = [
            "title": titled ? .string(definition.name) : nil, "description": definition.description.map(JSON.string),
        ]
        return Self.merge(heading, write(definition.body))
    }

    private mutating func write(_ body: SchemaNode.Body) -> JSON {
        switch body {
        case .strings(let choices):
            return ["type": "string", "enum": .array(choices.map(JSON.string))]
        case .union(let choices):
            return ["anyOf": .array(choices.map { write($0) })]
        case .object(let members, let explicitNil):
            let properties: [(String, JSON)] = members.map { member in
                let schema = write(member.node)
                return (member.name, member.isOptional && explicitNil ? ["anyOf": [schema, ["type": "null"]]] : schema)
            }
            return [
                "type": "object", "properties": .object(JSON.Object(properties)),
                "required": .array(members.filter { explicitNil || !$0.isOptional }.map { .string($0.name) }),
                "additionalProperties": false, "x-order": .array(members.map { .string($0.name) }),
            ]
        }
    }

    /// A finished document that refers to parts of itself moves under `$defs`, and its references move with it.
    private mutating func embed(_ document: JSON) -> JSON {
        guard Self.rebase(document, onto: "") != document else { return document }
        let key = reserveKey(for: document["title"]?.string ?? "Schema")
        definitions[key] = Self.rebase(document, onto: "#/$defs/\(key)")
        return ["$ref": "#/$defs/\(key)"]
    }

    /// Takes an unused key that needs no escaping in a reference.
    private mutating func reserveKey(for name: String) -> String {
        let stem = String(name.map { $0.isASCII && ($0.isLetter || $0.isNumber) ? $0 : "_" })
        var key = stem
        var count = 1
        while definitions[key] != nil {
            count += 1
            key = "\(stem)\(count)"
        }
        definitions[key] = [:]
        return key
    }

    private static func rebase(_ value: JSON, onto root: String) -> JSON {
        if let elements = value.array { return .array(elements.map { rebase($0, onto: root) }) }
        guard let members = value.object else { return value }
        return .object(
            JSON.Object(
                members.map { key, member in
                    guard key == "$ref", let pointer = member.string, pointer.hasPrefix("#") else {
                        return (key, rebase(member, onto: root))
                    }
                    return (key, .string(root + pointer.dropFirst()))
                }))
    }

    /// Adds keywords to a schema. A second limit of one kind holds beside the first, through `allOf`.
    private static func merge(_ schema: JSON, _ keywords: JSON) -> JSON {
        guard var merged = schema.object, let additions = keywords.object else { return schema }
        for (keyword, value) in additions {
            switch (keyword, merged[keyword]) {
            case (_, nil), ("description", _): merged[keyword] = value
            case ("items", let items?), ("$defs", let items?): merged[keyword] = merge(items, value)
            default: merged["allOf"] = .array((merged["allOf"]?.array ?? []) + [[keyword: value]])
            }
        }
        return .object(merged)
    }
}
