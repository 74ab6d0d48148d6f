package import TenonJSON

/// Reads the fields of a JSON document, with errors that name the file and the field.
package struct JSONReader: Sendable {
    package let json: JSON
    private let source: String
    private let path: String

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
