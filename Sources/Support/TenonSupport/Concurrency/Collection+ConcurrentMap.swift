extension Collection where Element: Sendable {
    /// Transforms all of the elements at once, and keeps their order.
    package func concurrentMap<Value: Sendable>(_ transform: @escaping @Sendable (Element) async throws -> Value)
        async throws -> [Value]
    {
        try await withThrowingTaskGroup { group in
            for (offset, element) in enumerated() { group.addTask { (offset, try await transform(element)) } }
            return try await group.reduce(into: []) { $0.append($1) }.sorted { $0.0 < $1.0 }.map(\.1)
        }
    }
}
