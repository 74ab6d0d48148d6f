public import FoundationEssentials
import TenonJSON

/// A limit on the values that a model can generate. It is enforced token by token, not merely asked for.
public struct GenerationGuide<Value>: Sendable {
    /// The JSON Schema keywords that say the same.
    let keywords: JSON
}

extension GenerationGuide where Value == String {
    /// Allows only this text.
    public static func constant(_ value: String) -> Self { anyOf([value]) }

    /// Allows only these texts.
    public static func anyOf(_ values: [String]) -> Self { Self(keywords: ["enum": .array(values.map(JSON.string))]) }

    /// Allows only text that a regular expression matches whole.
    public static func pattern<Output>(_ regex: Regex<Output>) -> Self {
        // A regex built from custom components has no text. The null makes the request fail as an unsupported guide.
        Self(keywords: ["pattern": regex._literalPattern.map { "^(?:\($0))$" } ?? .null])
    }
}

extension GenerationGuide where Value: ConvertibleToGeneratedContent {
    /// An infinite bound becomes null, and is no bound.
    fileprivate static func bounds(_ minimum: Value?, _ maximum: Value?) -> Self {
        Self(keywords: [
            "minimum": minimum?.generatedContent.json.number.map(JSON.number),
            "maximum": maximum?.generatedContent.json.number.map(JSON.number),
        ])
    }
}

extension GenerationGuide where Value == Int {
    /// Allows no value below this one.
    public static func minimum(_ value: Int) -> Self { bounds(value, nil) }
    /// Allows no value above this one.
    public static func maximum(_ value: Int) -> Self { bounds(nil, value) }
    /// Allows only values in a range.
    public static func range(_ range: ClosedRange<Int>) -> Self { bounds(range.lowerBound, range.upperBound) }
}

extension GenerationGuide where Value == Float {
    /// Allows no value below this one.
    public static func minimum(_ value: Float) -> Self { bounds(value, nil) }
    /// Allows no value above this one.
    public static func maximum(_ value: Float) -> Self { bounds(nil, value) }
    /// Allows only values in a range.
    public static func range(_ range: ClosedRange<Float>) -> Self { bounds(range.lowerBound, range.upperBound) }
}

extension GenerationGuide where Value == Double {
    /// Allows no value below this one.
    public static func minimum(_ value: Double) -> Self { bounds(value, nil) }
    /// Allows no value above this one.
    public static func maximum(_ value: Double) -> Self { bounds(nil, value) }
    /// Allows only values in a range.
    public static func range(_ range: ClosedRange<Double>) -> Self { bounds(range.lowerBound, range.upperBound) }
}

extension GenerationGuide where Value == Decimal {
    /// Allows no value below this one.
    public static func minimum(_ value: Decimal) -> Self { bounds(value, nil) }
    /// Allows no value above this one.
    public static func maximum(_ value: Decimal) -> Self { bounds(nil, value) }
    /// Allows only values in a range.
    public static func range(_ range: ClosedRange<Decimal>) -> Self { bounds(range.lowerBound, range.upperBound) }
}

extension GenerationGuide {
    /// Allows no fewer elements than this.
    public static func minimumCount<Element>(_ count: Int) -> Self where Value == [Element] { counts(count, nil) }

    /// Allows no more elements than this.
    public static func maximumCount<Element>(_ count: Int) -> Self where Value == [Element] { counts(nil, count) }

    /// Allows exactly this many elements.
    public static func count<Element>(_ count: Int) -> Self where Value == [Element] { counts(count, count) }

    /// Allows a number of elements in a range.
    public static func count<Element>(_ range: ClosedRange<Int>) -> Self where Value == [Element] {
        counts(range.lowerBound, range.upperBound)
    }

    /// Applies a guide to every element.
    public static func element<Element>(_ guide: GenerationGuide<Element>) -> Self where Value == [Element] {
        Self(keywords: ["items": guide.keywords])
    }

    static func counts(_ minimum: Int?, _ maximum: Int?) -> Self {
        Self(keywords: ["minItems": minimum.map(JSON.init), "maxItems": maximum.map(JSON.init)])
    }
}

/// The arguments of `@Guide` are type-checked without the property's type, so they need an element type to settle on.
extension GenerationGuide where Value == [Never] {
    /// Allows no fewer elements than this.
    @_disfavoredOverload public static func minimumCount(_ count: Int) -> Self { counts(count, nil) }
    /// Allows no more elements than this.
    @_disfavoredOverload public static func maximumCount(_ count: Int) -> Self { counts(nil, count) }
    /// Allows exactly this many elements.
    @_disfavoredOverload public static func count(_ count: Int) -> Self { counts(count, count) }
    /// Allows a number of elements in a range.
    @_disfavoredOverload public static func count(_ range: ClosedRange<Int>) -> Self {
        counts(range.lowerBound, range.upperBound)
    }
}
