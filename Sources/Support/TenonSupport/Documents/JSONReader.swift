package import TenonJSON

/// Reads the fields of a JSON document, with errors that name the file and the field.
package struct JSONReader: Sendable {
    package let json: JSON
    private let source: String
    /// Where the value is in its document, as in `tools[0].name`.
    package let path: String

    /// - Parameters:
    ///   - json: The document.
    ///   - source: What errors call the document, such as its path.
    package init(_ json: JSON, source: String) { self.init(json, source: source, path: "") }

    private init(_ json: JSON, source: String, path: String) {
        self.json = json
        self.source = source
        self.path = path
    }

    /// A member that may be absent or `null`.
    package subscript(key: String) -> JSONReader? {
        json[key].flatMap {
            $0 == .null ? nil : JSONReader($0, source: source, path: path.isEmpty ? key : "\(path).\(key)")
        }
    }

    package func required(_ key: String) throws(TenonError) -> JSONReader {
        _ = try object()
        guard let member = self[key] else { throw fault("needs the field '\(key)'.") }
        return member
    }

    package func string() throws(TenonError) -> String { try expect(json.string, "a string") }
    package func bool() throws(TenonError) -> Bool { try expect(json.bool, "true or false") }
    package func double() throws(TenonError) -> Double { try expect(json.double, "a number") }
    package func object() throws(TenonError) -> JSON.Object { try expect(json.object, "an object") }

    package func integer<Value: FixedWidthInteger>(_ type: Value.Type = Value.self) throws(TenonError) -> Value {
        try expect(json.number?.exactly(), "a whole number from \(Value.min) to \(Value.max)")
    }

    package func elements() throws(TenonError) -> [JSONReader] {
        try expect(json.array, "an array").enumerated().map { JSONReader($1, source: source, path: "\(path)[\($0)]") }
    }

    /// An error about this value. `problem` continues a sentence whose subject is the value.
    package func fault(_ problem: String) -> TenonError {
        TenonError(.invalidInput, path.isEmpty ? "\(source) \(problem)" : "\(source): '\(path)' \(problem)")
    }

    private func expect<Value>(_ value: Value?, _ expected: @autoclosure () -> String) throws(TenonError) -> Value {
        guard let value else { throw fault("must be \(expected()), not \(json.kindDescription).") }
        return value
    }
}

// MARK: Common shapes

extension JSONReader {
    /// A Boolean member that is false when left out.
    package func flag(_ key: String) throws(TenonError) -> Bool { try self[key]?.bool() ?? false }

    /// The elements of a member that may be left out.
    package func list(_ key: String) throws(TenonError) -> [JSONReader] { try self[key]?.elements() ?? [] }

    package func strings(_ key: String) throws(TenonError) -> [String] {
        try list(key).map { element throws(TenonError) in try element.string() }
    }

    /// The members of a member that may be left out.
    package func table(_ key: String) throws(TenonError) -> [(key: String, value: JSONReader)] {
        guard let table = self[key] else { return [] }
        return try table.object().keys.compactMap { key in table[key].map { (key, $0) } }
    }

    /// Refuses a misspelt key, which would otherwise be ignored in silence.
    package func allow(keys: String...) throws(TenonError) { try allow(keys: keys) }

    package func allow(keys: [String]) throws(TenonError) {
        guard let key = try object().keys.first(where: { !keys.contains($0) }) else { return }
        throw fault("has the unknown key '\(key)'.\(key.suggestion(from: keys))")
    }

    /// A name that is safe as a file's name, in a prompt, and in every tool-calling protocol.
    package func identifier() throws(TenonError) -> String {
        let name = try string()
        guard name.isIdentifier else {
            throw fault("must be 1 to 64 letters, digits, hyphens or underscores, not \(JSON.string(name)).")
        }
        return name
    }

    /// Text, for which a number will do.
    package func label() throws(TenonError) -> String {
        if let number = json.number { number.description } else { try string() }
    }

    /// The elements of an array, or a lone value as the only one.
    package func oneOrMore() throws(TenonError) -> [JSONReader] {
        guard json.array?.isEmpty != true else { throw fault("must not be empty.") }
        return json.array == nil ? [self] : try elements()
    }
}

extension String {
    /// Whether this is 1 to 64 ASCII letters, digits, hyphens or underscores.
    package var isIdentifier: Bool {
        (1...64).contains(count) && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_-".contains($0)) }
    }
}
