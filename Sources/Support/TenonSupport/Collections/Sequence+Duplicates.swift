extension Sequence {
    /// The first element whose key an earlier one has, and that earlier one.
    package func firstDuplicate<Key: Hashable>(by key: (Element) -> Key) -> (earlier: Element, later: Element)? {
        var seen: [Key: Element] = [:]
        for element in self {
            if let earlier = seen.updateValue(element, forKey: key(element)) { return (earlier, element) }
        }
        return nil
    }

    /// The elements in order, less those whose key an earlier one has.
    package func removingDuplicates<Key: Hashable>(by key: (Element) -> Key) -> [Element] {
        var seen: Set<Key> = []
        return filter { seen.insert(key($0)).inserted }
    }
}
