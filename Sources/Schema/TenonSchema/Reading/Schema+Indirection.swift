import TenonSupport

extension Schema {
    /// Refuses references that lead back to themselves without entering a property or an item, and long chains.
    func checkIndirection() throws(TenonError) {
        enum Visit {
            case pending, active
            case done(height: Int)
        }
        var visits = [Visit](repeating: .pending, count: nodes.count)

        func height(of id: ID, depth: Int) throws(TenonError) -> Int {
            var result = 0
            switch visits[id] {
            case .active:
                throw TenonError(
                    schemaAt: nodes[id].pointer,
                    "refers to itself in a circle. A recursive reference must be inside a property or an item.")
            case .done(let height):
                result = height
            case .pending where depth <= Self.maximumIndirection:
                visits[id] = .active
                for keyword in nodes[id].keywords {
                    for next in keyword.inPlaceSubschemas {
                        result = max(result, try height(of: next, depth: depth + 1) + 1)
                    }
                }
                visits[id] = .done(height: result)
            case .pending:
                break
            }
            guard depth + result <= Self.maximumIndirection else {
                throw TenonError(
                    .limitExceeded, schemaAt: nodes[id].pointer,
                    "is in a chain of more than \(Self.maximumIndirection) references and combinators. Flatten it.")
            }
            return result
        }

        for id in nodes.indices { _ = try height(of: id, depth: 0) }
    }
}
