package import TenonJSON

extension JSON {
    /// This schema of a tool's arguments with `type` and `properties` spelled out, as other programs insist.
    package var asObjectSchema: JSON {
        var schema = object ?? [:]
        schema["type"] = schema["type"] ?? "object"
        schema["properties"] = .object(schema["properties"]?.object ?? [:])
        return .object(schema)
    }

    /// A tool in the shape that chat templates and OpenAI-compatible servers expect.
    package static func function(name: String, description: String, parameters: JSON) -> JSON {
        [
            "type": "function",
            "function": ["name": .string(name), "description": .string(description), "parameters": parameters],
        ]
    }
}

extension TenonError {
    /// Throws if two tools share a name, and says where each comes from if that is known.
    package static func refuseDuplicateTools(
        _ tools: [(name: String, origin: String?)], remedy: (String) -> String = { _ in "Rename or remove one." }
    ) throws(TenonError) {
        guard let (first, second) = tools.firstDuplicate(by: \.name) else { return }
        let origins = first.origin.map { ": one of \($0), and one of \(second.origin ?? $0)" } ?? ""
        throw TenonError(
            Code(rawValue: "duplicate_tool"), "Two tools are named '\(first.name)'\(origins). \(remedy(first.name))")
    }
}

extension JSON {
    /// This schema with each schema in it rewritten, the innermost first. `expandsTrue` spells `true` as `{}`.
    package func rewritingSubschemas(expandsTrue: Bool = false, _ rewrite: (inout Object) -> Void) -> JSON {
        func inner(_ schema: JSON) -> JSON { schema.rewritingSubschemas(expandsTrue: expandsTrue, rewrite) }
        if let list = array { return .array(list.map(inner)) }
        guard var keywords = expandsTrue && self == true ? [:] : object else { return self }
        for (key, value) in keywords {
            switch key {
            case "properties", "patternProperties", "$defs", "definitions":
                if let members = value.object {
                    keywords[key] = .object(Object(members.map { ($0.key, inner($0.value)) }))
                }
            case "additionalProperties" where value.bool != nil: break
            case "items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf": keywords[key] = inner(value)
            default: break
            }
        }
        rewrite(&keywords)
        return .object(keywords)
    }
}
