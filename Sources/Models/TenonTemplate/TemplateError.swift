/// Why a template could not be parsed or rendered.
package struct TemplateError: Error, Equatable, CustomStringConvertible {
    package let reason: String
    /// The line of the template at fault, when one is.
    package private(set) var line: Int?

    init(_ reason: String, line: Int? = nil) {
        self.reason = reason
        self.line = line
    }

    package var description: String { line.map { "line \($0): \(reason)" } ?? reason }

    /// This error, placed on `line` unless an inner statement has placed it already.
    func located(on line: Int) -> TemplateError { TemplateError(reason, line: self.line ?? line) }
}
