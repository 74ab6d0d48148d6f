/// The evaluated arguments of a call.
struct Arguments {
    var positional: [Value] = []
    var labelled: [(label: String, value: Value)] = []

    /// The argument with this label, or else at this position.
    subscript(position: Int, label: String = "") -> Value? {
        labelled.last { $0.label == label }?.value ?? positional.dropFirst(position).first
    }

    /// A string argument, or `nil` when it is absent or none.
    func text(_ position: Int, _ label: String = "") throws(TemplateError) -> MarkedText? {
        guard let value = self[position, label], value != .none else { return nil }
        guard let text = value.asText else { throw TemplateError("expected a string, found \(value.kind)") }
        return text
    }

    func flag(_ position: Int, _ label: String) -> Bool { self[position, label]?.isTruthy ?? false }

    /// The arguments after the first `count` positional ones.
    func dropFirst(_ count: Int) -> Arguments {
        Arguments(positional: Array(positional.dropFirst(count)), labelled: labelled)
    }
}
