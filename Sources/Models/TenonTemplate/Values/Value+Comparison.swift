extension Value: Equatable {
    package static func == (left: Value, right: Value) -> Bool {
        switch (left, right) {
        case (.undefined, .undefined), (.none, .none): true
        case (.integer(let left), .integer(let right)): left == right
        case (.text(let left), .text(let right)): left == right
        case (.list(let left), .list(let right)): left == right
        case (.mapping(let left), .mapping(let members)):
            left.count == members.count && left.allSatisfy { right.member($0.key) == $0.value }
        case (.namespace(let left), .namespace(let right)): left == right
        case (.function(let left), .function(let right)): left == right
        default: left.asReal != nil && left.asReal == right.asReal
        }
    }

    /// The value under `key`, when this is a mapping that has it.
    func member(_ key: Value) -> Value? {
        guard case .mapping(let members) = self else { return nil }
        return members.last { $0.key == key }?.value
    }

    func precedes(_ other: Value) throws(TemplateError) -> Bool {
        if let left = asInteger, let right = other.asInteger { return left < right }
        if let left = asReal, let right = other.asReal { return left < right }
        if let left = asText, let right = other.asText {
            return left.elements.lexicographicallyPrecedes(right.elements) { $0.scalar < $1.scalar }
        }
        throw TemplateError("\(kind) and \(other.kind) have no order")
    }

    func contains(_ element: Value) throws(TemplateError) -> Bool {
        switch (self, element) {
        case (.undefined, _): false
        case (.text(let text), .text(let part)): text.contains(part)
        case (.list(let items), _): items.contains(element)
        case (.mapping, _): member(element) != nil
        default: throw TemplateError("cannot look for \(element.kind) in \(kind)")
        }
    }
}
