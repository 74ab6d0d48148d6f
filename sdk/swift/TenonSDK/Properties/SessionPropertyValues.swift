import FoundationEssentials
public import Observation
import Synchronization
package import TenonJSON

/// The state that one session's profiles, hooks and tools share.
public final class SessionPropertyValues: Sendable, Observable {
    /// Keys may have values of any type. The lock orders access to them; sharing one further is the app's concern.
    private struct Stored: @unchecked Sendable {
        let value: Any
    }

    /// The properties of the session that is running this task.
    @TaskLocal package static var current: SessionPropertyValues?

    private let storage = Mutex<[String: Stored]>([:])
    private let registrar = ObservationRegistrar()
    private let reserved = Mutex<Set<String>>([])

    package init() {}

    /// The value for a key.
    public subscript<Key: SessionPropertyKey>(key: Key.Type) -> Key.Value {
        get {
            guard let stored = self[named: Key.name] else { return Key.defaultValue }
            if let json = stored.value as? JSON { return Self.decode(json) ?? Key.defaultValue }
            return stored.value as? Key.Value ?? Key.defaultValue
        }
        set { self[named: Key.name] = Stored(value: newValue) }
    }

    /// The properties that are set and have a JSON form, by name.
    package var shared: JSON.Object {
        let all = storage.withLock { $0 }.sorted { $0.key < $1.key }
        return JSON.Object(all.compactMap { name, stored in Self.encode(stored.value).map { (name, $0) } })
    }

    /// The properties that a plugin may read but not set.
    package var reservedNames: Set<String> {
        get { reserved.withLock { $0 } }
        set { reserved.withLock { $0 = newValue } }
    }

    /// Sets a property from the far side of the ABI. It takes on its Swift type when it is read.
    package func setShared(_ value: JSON, named name: String) { self[named: name] = Stored(value: value) }

    /// Makes ``shared`` equal to what it once was.
    package func restore(_ saved: JSON.Object) {
        for name in shared.keys where saved[name] == nil { self[named: name] = nil }
        for (name, value) in saved { setShared(value, named: name) }
    }

    private subscript(named name: String) -> Stored? {
        get {
            registrar.access(self, keyPath: \.[named: name])
            return storage.withLock { $0[name] }
        }
        set { registrar.withMutation(of: self, keyPath: \.[named: name]) { storage.withLock { $0[name] = newValue } } }
    }

    private static func encode(_ value: Any) -> JSON? {
        switch value {
        case let json as JSON: json
        case let value as any ConvertibleToGeneratedContent: value.generatedContent.json
        case let value as any Encodable: try? JSON(parsing: JSONEncoder().encode(value))
        default: nil
        }
    }

    private static func decode<Value>(_ json: JSON) -> Value? {
        switch Value.self {
        case let type as any ConvertibleFromGeneratedContent.Type:
            (try? type.init(GeneratedContent(exactly: json))).flatMap { $0 as? Value }
        case let type as any Decodable.Type:
            (try? JSONDecoder().decode(type, from: Data(json.text().utf8))).flatMap { $0 as? Value }
        default: nil
        }
    }
}
