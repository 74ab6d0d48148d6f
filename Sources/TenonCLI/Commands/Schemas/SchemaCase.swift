import TenonJSON
import TenonSupport

/// A line of a case file: a schema, and texts that are labelled valid or invalid.
struct SchemaCase {
    let id: JSON
    let schema: JSON
    let tests: [(text: String, isValid: Bool)]

    static func read(_ file: TextFile) throws -> [Self] {
        let cases = try file.jsonLines().map { line, json in
            let fields = JSONReader(json, source: "\(file.path), line \(line)")
            return Self(
                id: json["id"] ?? JSON(line), schema: try fields.required("schema").json,
                tests: try (fields["tests"]?.elements() ?? []).map {
                    (try $0.required("text").string(), try $0.required("valid").bool())
                })
        }
        guard !cases.isEmpty else {
            throw TenonError(.invalidInput, "\(file.path) has no cases. Put one on each line.")
        }
        return cases
    }
}
