import TenonJSON
import TenonSupport

extension JSON {
    /// References can make a schema grow without bound, so past this many they stay.
    private static let mostInlined: Int = 256
    private static let strictKeywords: Set<String> = [
        "type", "title", "description", "properties", "required", "additionalProperties", "items", "enum", "const",
        "anyOf", "$ref", "$defs", "pattern",
        "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "x-order",
    ]

    /// This schema of a tool's arguments in a form that every server keeps. Ollama drops `$ref`, and refuses `true` and `false`.
    var forServers: JSON {
        var budget = Self.mostInlined
        var bare = object ?? [:]
        (bare["$defs"], bare["definitions"]) = (nil, nil)
        var schema = JSON.object(bare).inliningReferences(in: self, open: [], budget: &budget).object ?? [:]
        if JSON.object(schema).text().contains("\"$ref\"") {
            (schema["$defs"], schema["definitions"]) = (self["$defs"], self["definitions"])
        }
        return .object(schema)
    }

    /// Whether OpenAI takes this schema with `strict`: an object, all of whose objects are closed, in the keywords that it knows.
    var suitsStrictMode: Bool {
        var suits = self["type"] == "object"
        _ = rewritingSubschemas(expandsTrue: true) { keywords in
            let isClosed =
                keywords["additionalProperties"] == false
                && keywords["required"]?.array?.count ?? 0 == keywords["properties"]?.object?.count
            let isTyped = ["type", "anyOf", "$ref", "enum", "const"].contains { keywords[$0] != nil }
            suits =
                suits && isTyped && keywords.keys.allSatisfy(Self.strictKeywords.contains)
                && (isClosed || keywords["type"] != "object")
        }
        return suits
    }

    /// `open` are the references that lead here, and so would recur.
    private func inliningReferences(in root: JSON, open: [String], budget: inout Int) -> JSON {
        rewritingSubschemas(expandsTrue: true) { keywords in
            if let properties = keywords["properties"]?.object {
                keywords["properties"] = .object(Object(properties.filter { $0.value != false }.map { ($0, $1) }))
            }
            guard budget > 0, let reference = keywords["$ref"]?.string, !open.contains(reference),
                let path = reference.wholeMatch(of: /#\/(\$defs|definitions)\/([^\/]+)/),
                let target = root[String(path.1)]?[String(path.2)]
            else { return }
            budget -= 1
            guard let inlined = target.inliningReferences(in: root, open: open + [reference], budget: &budget).object
            else { return }
            keywords["$ref"] = nil
            keywords = Object((Array(inlined) + keywords).map { ($0, $1) })
        }
    }
}
