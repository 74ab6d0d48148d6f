import TenonJSON
import TenonSchema
import TenonSupport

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

}
