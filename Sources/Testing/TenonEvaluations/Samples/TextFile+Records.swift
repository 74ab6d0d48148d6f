import TenonJSON
import TenonSupport

extension TextFile {
    /// The file's lines of JSON or, if it holds one array, that array's elements.
    func records() throws(TenonError) -> [JSONReader] {
        guard text.first(where: { !$0.isWhitespace }) == "[" else {
            return try jsonLines().map { JSONReader($1, source: "\(path), line \($0)") }
        }
        return (try json().array ?? []).enumerated().map { JSONReader($1, source: "\(path), item \($0 + 1)") }
    }
}
