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
