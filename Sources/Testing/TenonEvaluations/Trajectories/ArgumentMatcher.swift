import TenonJSON
public import TenonSession

/// A condition on the arguments of a tool call.
public struct ArgumentMatcher: Sendable, CustomStringConvertible {
    /// The condition in words.
    public let description: String
    let matches: @Sendable (_ arguments: JSON) -> Bool

    /// The argument has this value. Numbers compare by value, so 2 is 2.0.
    public static func exact(argumentName: String, value: some ConvertibleToGeneratedContent) -> Self {
        oneOf(argumentName: argumentName, allowedValues: [value])
    }

    /// The argument is present.
    public static func keyOnly(argumentName: String) -> Self { Self(argumentName, "anything") { _ in true } }

    /// The argument has one of these values.
    public static func oneOf(argumentName: String, allowedValues: [any ConvertibleToGeneratedContent]) -> Self {
        let values = allowedValues.map(\.generatedContent.json)
        return Self(argumentName, values.map(\.description).joined(separator: " or ")) { values.contains($0) }
    }

    /// The argument is a number within these bounds, which are included.
    public static func range(argumentName: String, minimum: Double? = nil, maximum: Double? = nil) -> Self {
        let low = minimum ?? -.infinity
        let high = maximum ?? .infinity
        return Self(argumentName, "from \(low) to \(high)") { $0.double.map { low <= $0 && $0 <= high } ?? false }
    }

    /// The argument is text in which a regular expression is found. An invalid expression matches nothing.
    public static func pattern(argumentName: String, regex: String) -> Self {
        Self(argumentName, "matching /\(regex)/") { (try? $0.string?.contains(Regex(regex))) == true }
    }

    /// The argument is text that contains this.
    public static func contains(argumentName: String, substring: String) -> Self {
        Self(argumentName, "containing '\(substring)'") { $0.string?.contains(substring) == true }
    }

    /// The argument is text that starts with this.
    public static func hasPrefix(argumentName: String, prefix: String) -> Self {
        Self(argumentName, "starting with '\(prefix)'") { $0.string?.hasPrefix(prefix) == true }
    }

    /// The argument is text that ends with this.
    public static func hasSuffix(argumentName: String, suffix: String) -> Self {
        Self(argumentName, "ending with '\(suffix)'") { $0.string?.hasSuffix(suffix) == true }
    }
}

extension ArgumentMatcher {
    fileprivate init(_ name: String, _ condition: String, _ test: @escaping @Sendable (JSON) -> Bool) {
        self.init(description: "\(name): \(condition)") { $0[name].map(test) ?? false }
    }
}
