package import Foundation

/// A chat template: the part of Jinja that models ship, under Hugging Face's settings.
///
/// A template comes from a model file and so is untrusted. Parsing and rendering end within ``Limits``,
/// and the output records which of its characters came from data.
package struct Template: Sendable {
    /// What a template may cost before it is refused.
    package struct Limits: Sendable {
        /// The size of the source, in bytes.
        package var sourceSize = 1 << 20
        /// The characters and elements that one rendering may create, temporary ones included.
        package var allocation = 64 << 20
        /// The nesting of blocks, expressions, macro calls and values.
        package var depth = 200
        /// The time that one rendering may take.
        package var time = Duration.seconds(5)

        package init() {}
    }

    private let body: [Statement]
    private let limits: Limits

    package init(_ source: String, limits: Limits = Limits()) throws(TemplateError) {
        guard source.utf8.count <= limits.sourceSize else {
            throw TemplateError("it is larger than \(limits.sourceSize) bytes")
        }
        var lexer = Lexer(source)
        var parser = Parser(try lexer.tokens(), depthLimit: limits.depth)
        self.body = try parser.template()
        self.limits = limits
    }

    /// Renders the template. `date` is what `strftime_now` reports.
    package func render(_ variables: [String: Value], date: Date = .now) throws(TemplateError) -> MarkedText {
        try Interpreter(variables: variables, date: date, limits: limits).render(body)
    }
}
