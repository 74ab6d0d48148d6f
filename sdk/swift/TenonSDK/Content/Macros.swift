/// Lets a model generate a struct or an enum, by deriving its schema and conversions from its declaration.
///
/// ```swift
/// @Generable struct Trip {
///     @Guide(description: "Where to go") let city: String
///     @Guide(.range(1...9)) let nights: Int
/// }
/// ```
@attached(member, names: arbitrary)
@attached(extension, conformances: Generable, names: named(init(_:)))
public macro Generable(description: String? = nil) = #externalMacro(module: "TenonMacros", type: "GenerableMacro")

/// Lets a model generate a type, and chooses whether a `nil` property is written as `null` or left out.
@attached(member, names: arbitrary)
@attached(extension, conformances: Generable, names: named(init(_:)))
public macro Generable(description: String? = nil, representNilExplicitlyInGeneratedContent: Bool) =
    #externalMacro(module: "TenonMacros", type: "GenerableMacro")

/// Lets a model generate a type, which its schema calls `name`.
@attached(member, names: arbitrary)
@attached(extension, conformances: Generable, names: named(init(_:)))
public macro Generable(
    name: String, description: String? = nil, representNilExplicitlyInGeneratedContent: Bool = false
) =
    #externalMacro(module: "TenonMacros", type: "GenerableMacro")

/// Describes a property of a `@Generable` struct to the model.
@attached(peer)
public macro Guide(description: String) = #externalMacro(module: "TenonMacros", type: "GuideMacro")

/// Limits the values that the model can generate for a property.
@attached(peer)
public macro Guide<Value: Generable>(description: String? = nil, _ guides: GenerationGuide<Value>...) =
    #externalMacro(module: "TenonMacros", type: "GuideMacro")

/// Limits a string property to text that a regular expression matches whole.
@attached(peer)
public macro Guide<Output>(description: String? = nil, _ guides: Regex<Output>) =
    #externalMacro(module: "TenonMacros", type: "GuideMacro")

extension GeneratedContent {
    /// Compares two properties of a partly generated value, whose types need not be `Equatable`. Only the macro calls it.
    public static func partsAreEqual<Value>(_ left: Value, _ right: Value) -> Bool {
        (left as? any Equatable).map { $0.equals(right) } ?? (String(reflecting: left) == String(reflecting: right))
    }
}

extension Equatable {
    fileprivate func equals(_ other: Any) -> Bool { self == other as? Self }
}
