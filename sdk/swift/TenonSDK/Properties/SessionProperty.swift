/// Reads and writes a property of the current session, from a tool, a profile or dynamic instructions.
///
/// Outside a session it reads the property's default, and a write has no effect.
@propertyWrapper
public struct SessionProperty<Value>: SessionPropertyWrapper, @unchecked Sendable {
    // A key path into a Sendable class is immutable, but its type cannot say so here.
    private let keyPath: ReferenceWritableKeyPath<SessionPropertyValues, Value>

    /// Refers to one of the properties in ``SessionPropertyValues``.
    public init(_ keyPath: ReferenceWritableKeyPath<SessionPropertyValues, Value>) { self.keyPath = keyPath }

    /// The property's value in the current session.
    public var wrappedValue: Value {
        get { values[keyPath: keyPath] }
        nonmutating set { values[keyPath: keyPath] = newValue }
    }

    private var values: SessionPropertyValues { .current ?? SessionPropertyValues() }
}

/// Marks the wrapper, whatever its value's type.
protocol SessionPropertyWrapper {}

/// Identifies a session property. ``SessionPropertyEntry()`` declares one for you.
public protocol SessionPropertyKey: SendableMetatype {
    /// The property's type. Plugins see it when it is `Generable` or `Codable`.
    associatedtype Value

    /// The value until one is set.
    static var defaultValue: Value { get }

    /// The name by which plugins know the property.
    static var name: String { get }
}

extension SessionPropertyKey {
    /// The key's qualified type name.
    public static var name: String { String(reflecting: Self.self) }
}

/// Declares a session property, in an extension of ``SessionPropertyValues``.
///
/// ```swift
/// extension SessionPropertyValues {
///     @SessionPropertyEntry var searches: Int = 0
/// }
/// ```
@attached(accessor)
@attached(peer, names: prefixed(__Key_))
public macro SessionPropertyEntry() = #externalMacro(module: "TenonMacros", type: "SessionPropertyEntryMacro")
