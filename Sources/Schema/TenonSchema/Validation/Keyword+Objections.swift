import Synchronization
import TenonJSON

extension Keyword {
    /// What is wrong with `value`, for the keywords that need no subschema to tell.
    func objection(to value: JSON) -> String? {
        switch (self, value) {
        case (.never, _):
            "is not allowed"
        case (.type(let types), _) where !types.contains(Types(of: value)):
            "must be \(types.phrase), but is \(value.excerpt)"
        case (.values(let list, let set), _) where !set.contains(value):
            "must be \(list.count == 1 ? "" : "one of ")\(list.excerpt), but is \(value.excerpt)"
        case (.minimum(let limit, let isExclusive), .number(let number))
        where isExclusive ? number <= limit : number < limit:
            "must be \(isExclusive ? "greater than" : "at least") \(limit), but is \(value.excerpt)"
        case (.maximum(let limit, let isExclusive), .number(let number))
        where isExclusive ? number >= limit : number > limit:
            "must be \(isExclusive ? "less than" : "at most") \(limit), but is \(value.excerpt)"
        case (.multipleOf(let step), .number(let number)) where !number.isMultiple(of: step):
            "must be a multiple of \(step), but is \(value.excerpt)"
        case (.minLength(let limit), .string(let text)) where text.unicodeScalars.count < limit:
            Self.mustHave("at least", limit, "character", "characters", has: text.unicodeScalars.count)
        case (.maxLength(let limit), .string(let text)) where text.unicodeScalars.count > limit:
            Self.mustHave("at most", limit, "character", "characters", has: text.unicodeScalars.count)
        case (.pattern(let pattern), .string(let text)) where !pattern.isFound(in: text):
            "must match the pattern \(pattern.source), but is \(value.excerpt)"
        case (.format(let format), .string(let text)) where !format.accepts(text):
            "must be in \(format.rawValue) format, such as \"\(format.example)\", but is \(value.excerpt)"
        case (.minItems(let limit), .array(let items)) where items.count < limit:
            Self.mustHave("at least", limit, "item", "items", has: items.count)
        case (.maxItems(let limit), .array(let items)) where items.count > limit:
            Self.mustHave("at most", limit, "item", "items", has: items.count)
        case (.minProperties(let limit), .object(let members)) where members.count < limit:
            Self.mustHave("at least", limit, "property", "properties", has: members.count)
        case (.maxProperties(let limit), .object(let members)) where members.count > limit:
            Self.mustHave("at most", limit, "property", "properties", has: members.count)
        default:
            nil
        }
    }

    static func mustHave(_ bound: String, _ limit: Int, _ one: String, _ many: String, has count: Int) -> String {
        "must have \(bound) \(limit) \(limit == 1 ? one : many), but has \(count)"
    }
}

extension Format {
    private static let patterns = Mutex<[Self: Pattern]>([:])

    fileprivate func accepts(_ text: String) -> Bool {
        let pattern: Pattern? = Self.patterns.withLock { patterns in
            if patterns[self] == nil { patterns[self] = try? self.pattern() }
            return patterns[self]
        }
        return pattern?.isFound(in: text) == true
    }
}
