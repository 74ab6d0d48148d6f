package import TenonJSON

extension JSON {
    /// This schema of a tool's arguments with `type` and `properties` spelled out, as other programs insist.
    package var asObjectSchema: JSON {
        var schema: Object = object ?? [:]
        schema["type"] = schema["type"] ?? "object"
        schema["properties"] = .object(schema["properties"]?.object ?? [:])
        return .object(schema)
    }
}
