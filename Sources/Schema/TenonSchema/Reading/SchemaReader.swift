import TenonJSON
import TenonSupport

/// Turns a schema's JSON into nodes, reading each subschema that can be reached once and without recursion.
struct SchemaReader {
    typealias Place = SchemaDocument.Place

    let formats: Schema.FormatPolicy
    var document: SchemaDocument
    var usesDynamicReferences: Bool = false
    private var places: [Place] = []
    private var identifiers: [ExactText: Schema.ID] = [:]
    private var patterns: [ExactText: Pattern] = [:]

    init(_ json: JSON, formats: Schema.FormatPolicy) {
        document = SchemaDocument(json)
        self.formats = formats
    }

    mutating func read() throws(TenonError) -> [Schema.Node] {
        var nodes: [Schema.Node] = []
        var anchors: [String: [String: Schema.ID]] = [:]
        _ = try identify(document.root)
        while nodes.count < places.count {
            let place = places[nodes.count]
            nodes.append(Schema.Node(pointer: place.pointer, keywords: try keywords(at: place)))
            guard usesDynamicReferences, anchors.isEmpty else { continue }
            for (base, named) in document.dynamicAnchors {
                for (name, place) in named { anchors[base, default: [:]][name] = try identify(place) }
            }
        }
        for id in nodes.indices where !anchors.isEmpty { nodes[id].dynamicAnchors = anchors[places[id].base] ?? [:] }
        return nodes
    }

    /// The identifier of the subschema at `place`, which is read later if it is new.
    mutating func identify(_ place: Place) throws(TenonError) -> Schema.ID {
        if let id = identifiers[ExactText(place.pointer)] { return id }
        guard places.count < Schema.maximumSubschemas else {
            throw TenonError(
                .limitExceeded, schemaAt: place.pointer,
                "is past the limit of \(Schema.maximumSubschemas) subschemas. Share repeated parts with $ref.")
        }
        identifiers[ExactText(place.pointer)] = places.count
        places.append(place)
        return places.count - 1
    }

    func member(_ key: String, of place: Place) -> Place? {
        place.json[key].map { document.child($0, named: key, of: place) }
    }

    mutating func subschema(_ key: String, of place: Place) throws(TenonError) -> Schema.ID? {
        guard let member = member(key, of: place) else { return nil }
        return try identify(member)
    }

    mutating func subschemas(_ place: Place) throws(TenonError) -> [Schema.ID] {
        guard let items = place.json.array else { throw place.mustBe("an array of schemas") }
        return try items.enumerated().map { index, item throws(TenonError) in
            try identify(document.child(item, named: String(index), of: place))
        }
    }

    /// The members of an object. Encoders that cannot tell an empty map from an empty list write `[]`.
    func members(_ place: Place?) throws(TenonError) -> [(key: String, place: Place)] {
        guard let place, place.json != [] else { return [] }
        guard let object = place.json.object else { throw place.mustBe("an object") }
        return object.map { ($0.key, document.child($0.value, named: $0.key, of: place)) }
    }

    mutating func pattern(_ source: String, at place: Place) throws(TenonError) -> Pattern {
        if let pattern = patterns[ExactText(source)] { return pattern }
        do {
            let pattern = try Pattern(source)
            patterns[ExactText(source)] = pattern
            return pattern
        } catch {
            throw TenonError(schemaAt: place.pointer, "has a pattern that cannot be used: \(error.reason).")
        }
    }

    mutating func target(of reference: Place) throws(TenonError) -> Place {
        let text = try reference.string()
        guard let target = document.resolve(text, from: reference) else {
            throw TenonError(
                schemaAt: reference.pointer,
                "refers to '\(text)', which is not in this schema. Nothing is fetched, so define it under $defs.")
        }
        return target
    }
}

extension SchemaDocument.Place {
    func mustBe(_ expected: String) -> TenonError {
        TenonError(schemaAt: pointer, "must be \(expected), not \(json.excerpt).")
    }

    func string() throws(TenonError) -> String {
        guard let string = json.string else { throw mustBe("a string") }
        return string
    }

    func strings() throws(TenonError) -> [String] {
        guard let items = json.array, case let strings = items.compactMap(\.string), strings.count == items.count
        else { throw mustBe("an array of strings") }
        return strings
    }

    func number() throws(TenonError) -> JSON.Number {
        guard let number = json.number else { throw mustBe("a number") }
        return number
    }

    /// A length or a count. One that no value could reach is lowered, so that sums of counts cannot overflow.
    func count() throws(TenonError) -> Int {
        guard let number = json.number, number.isInteger, !number.decimal.isNegative else {
            throw mustBe("a whole number, 0 or more")
        }
        return min(json.int ?? .max, 1 << 48)
    }

    func types() throws(TenonError) -> Types {
        var types: Types = []
        for name in json.array ?? [json] {
            guard let match = Types.named.first(where: { $0.name == name.string }) else {
                let names = Types.named.map(\.name)
                throw TenonError(
                    schemaAt: pointer,
                    "has the unknown type \(name.excerpt). The types are \(names.joined(separator: ", "))."
                        + (name.string?.suggestion(from: names) ?? ""))
            }
            types.formUnion(match.types)
        }
        return types
    }
}
