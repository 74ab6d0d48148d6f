import TenonJSON

extension GeneratedContent {
    /// Reads the content as a value.
    public func value<Value: ConvertibleFromGeneratedContent>(_ type: Value.Type = Value.self) throws -> Value {
        try Value(self)
    }

    /// Reads a property that must be present.
    public func value<Value: ConvertibleFromGeneratedContent>(
        _ type: Value.Type = Value.self, forProperty property: String
    ) throws -> Value {
        guard let member = try member(property) else {
            throw ParsingError(rawContent: jsonString, debugDescription: "The property '\(property)' is missing.")
        }
        return try Self.naming(property) { try Value(member) }
    }

    /// Reads a property that may be absent, `null` or not generated far enough to be read.
    public func value<Value: ConvertibleFromGeneratedContent>(
        _ type: Value?.Type = Value?.self, forProperty property: String
    ) throws -> Value? {
        guard let member = try member(property), member.json != .null else { return nil }
        return try Self.naming(property) { try member.valueSoFar() }
    }

    /// The value, or `nil` when incomplete content cannot be read yet, such as half the name of an enum's case.
    package func valueSoFar<Value: ConvertibleFromGeneratedContent>(_ type: Value.Type = Value.self) throws -> Value? {
        isComplete ? try Value(self) : try? Value(self)
    }

    func elements() throws -> [GeneratedContent] {
        guard let elements = json.array else { throw mismatch(expected: "an array") }
        return elements.enumerated().map { child($1, at: String($0), isLast: $0 == elements.count - 1) }
    }

    func member(_ name: String) throws -> GeneratedContent? {
        guard let members = json.object else { throw mismatch(expected: "an object") }
        return members[name].map { child($0, at: name, isLast: members.last?.key == name) }
    }

    func mismatch(expected: String) -> ParsingError {
        ParsingError(rawContent: jsonString, debugDescription: "Expected \(expected), not \(jsonString.prefix(80)).")
    }

    /// Only the last child of incomplete content can itself be incomplete.
    private func child(_ value: JSON, at component: String, isLast: Bool) -> GeneratedContent {
        GeneratedContent(exactly: value, id: id?.appending(component), isComplete: isComplete || !isLast)
    }

    private static func naming<Value>(_ property: String, _ read: () throws -> Value) throws -> Value {
        do {
            return try read()
        } catch var error as ParsingError {
            error.debugDescription = "In '\(property)': \(error.debugDescription)"
            throw error
        }
    }
}
