import TenonJSON
import TenonSchema

extension JSON {
    /// Whether this schema accepts a value.
    func accepts(_ value: JSON) -> Bool { (try? Schema.cached(self))?.accepts(value) ?? false }

    /// This schema as that of a tool's arguments, which are an object. A tool that names none is given none.
    var asArguments: JSON {
        var keywords = object ?? [:]
        guard ["$ref", "allOf", "anyOf", "oneOf"].allSatisfy({ keywords[$0] == nil }) else { return self }
        if let type = keywords["type"], !(type.array ?? [type]).contains("object") { return false }
        keywords["type"] = "object"
        keywords["properties"] = keywords["properties"] ?? [:]
        return .object(keywords)
    }

    /// This schema without the keywords that tell a model nothing, since every token of a prompt takes time.
    var forPrompt: JSON {
        rewritingSubschemas { keywords in
            for key in ["$schema", "$id", "$comment", "title", "x-order"] { keywords[key] = nil }
            if keywords["additionalProperties"] == false { keywords["additionalProperties"] = nil }
            if keywords["required"] == [] { keywords["required"] = nil }
        }
    }

    private func rewritingSubschemas(_ rewrite: (inout Object) -> Void) -> JSON {
        func inner(_ schema: JSON) -> JSON { schema.rewritingSubschemas(rewrite) }
        if let list = array { return .array(list.map(inner)) }
        guard var keywords = object else { return self }
        for (key, value) in keywords {
            switch key {
            case "properties", "patternProperties", "$defs", "definitions":
                if let members = value.object {
                    keywords[key] = .object(Object(members.map { ($0.key, inner($0.value)) }))
                }
            case "items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf":
                keywords[key] = inner(value)
            default:
                break
            }
        }
        rewrite(&keywords)
        return .object(keywords)
    }
}
