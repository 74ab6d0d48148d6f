extension Value {
    private static let comparisons: [String: BinaryOperator] = [
        "equalto": .equal, "eq": .equal, "sameas": .equal, "ne": .notEqual, "lt": .less, "le": .lessOrEqual,
        "gt": .greater, "ge": .greaterOrEqual,
    ]

    /// The outcome of one of Jinja's tests, as in `value is string`.
    func passes(_ test: String, _ arguments: Arguments) throws(TemplateError) -> Bool {
        switch test {
        case "defined": return !isUndefined
        case "undefined": return isUndefined
        case "none": return self == .none
        case "true": if case .bool(true) = self { return true }
        case "false": if case .bool(false) = self { return true }
        case "boolean": if case .bool = self { return true }
        case "integer": if case .integer = self { return true }
        case "float": if case .real = self { return true }
        case "mapping": if case .mapping = self { return true }
        case "callable": if case .function = self { return true }
        case "number": return asReal != nil
        case "string": return asText != nil
        case "iterable", "sequence": return length != nil
        case "even", "odd": return asInteger?.isMultiple(of: 2) == (test == "even")
        default:
            guard let comparison = Self.comparisons[test] ?? BinaryOperator(rawValue: test) else {
                throw TemplateError("the test '\(test)' is not supported")
            }
            return try comparison.compare(self, arguments[0] ?? .undefined)
        }
        return false
    }
}
