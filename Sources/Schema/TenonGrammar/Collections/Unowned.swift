/// A reference that is compared by identity and costs nothing to copy. Something else must keep its object alive.
struct Unowned<Object: AnyObject & Sendable>: Hashable, Sendable {
    unowned(unsafe) let object: Object

    init(_ object: Object) { self.object = object }

    var address: Int { Int(bitPattern: ObjectIdentifier(object)) }

    static func == (left: Self, right: Self) -> Bool { left.address == right.address }

    func hash(into hasher: inout Hasher) { hasher.combine(address) }
}
