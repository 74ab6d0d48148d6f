/// A dictionary that starts afresh when it is full, which bounds the memory that masks take.
struct Cache<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private static var capacity: Int { 256 }

    private var values: [Key: Value] = [:]

    subscript(key: Key) -> Value? {
        get { values[key] }
        set {
            if values.count >= Self.capacity, values[key] == nil { values.removeAll(keepingCapacity: true) }
            values[key] = newValue
        }
    }
}
