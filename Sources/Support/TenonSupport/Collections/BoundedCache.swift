/// A dictionary that starts afresh when it is full, which bounds the memory that it takes.
@usableFromInline
package struct BoundedCache<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    @usableFromInline let capacity: Int
    @usableFromInline var values: [Key: Value] = [:]

    package init(capacity: Int = 256) { self.capacity = capacity }

    @inlinable package subscript(key: Key) -> Value? {
        get { values[key] }
        set {
            if values.count >= capacity, values[key] == nil { values.removeAll(keepingCapacity: true) }
            values[key] = newValue
        }
    }
}
