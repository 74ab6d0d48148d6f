import TenonJSON

/// A schema's JSON, and the places in it that references can name.
struct SchemaDocument {
    /// A value in the document.
    struct Place {
        let json: JSON
        let pointer: String
        /// The address of the resource that holds it, which relative references start from.
        var base: String
    }

    /// Before 2019-09, the keywords beside a `$ref` have no effect.
    let ignoresSiblingsOfReferences: Bool
    private let identifierKeyword: String
    private let json: JSON
    /// Resources by address and anchors by "address#name". Most schemas never need the search that finds them.
    private lazy var names: [String: Place] = findNames()
    private(set) lazy var dynamicAnchors: [String: [String: Place]] = names.values.reduce(into: [:]) { anchors, place in
        if let name = place.json["$dynamicAnchor"]?.string { anchors[place.base, default: [:]][name] = place }
    }

    init(_ json: JSON) {
        self.json = json
        let dialect = json["$schema"]?.string?.split(separator: "/") ?? []
        ignoresSiblingsOfReferences = dialect.contains { $0.hasPrefix("draft-0") }
        identifierKeyword = dialect.contains("draft-04") || (dialect.isEmpty && json["id"] != nil) ? "id" : "$id"
    }

    var root: Place { place(json, at: "", base: "") }

    func child(_ json: JSON, named key: String, of parent: Place) -> Place {
        place(json, at: JSONPointer.appending(key, to: parent.pointer), base: parent.base)
    }

    mutating func resolve(_ reference: String, from place: Place) -> Place? {
        let (relative, fragment) = URI.split(reference)
        let address = URI.resolve(relative, against: place.base)
        guard fragment.isEmpty || fragment.utf8.first == UInt8(ascii: "/") else {
            return names["\(address)#\(fragment)"]
        }
        let root = root
        let resource: Place? = address == root.base ? root : names[address]
        // Generators often give every subschema an id, yet mean "#/definitions/x" to start from the top.
        return resource.flatMap { follow(fragment, from: $0) }
            ?? (relative.isEmpty ? follow(fragment, from: root) : nil)
    }

    private func identifier(of json: JSON) -> (address: String, fragment: String)? {
        guard let identifier = json[identifierKeyword]?.string else { return nil }
        return ignoresSiblingsOfReferences && json["$ref"] != nil ? nil : URI.split(identifier)
    }

    private func place(_ json: JSON, at pointer: String, base: String) -> Place {
        Place(
            json: json, pointer: pointer,
            base: identifier(of: json).map { URI.resolve($0.address, against: base) } ?? base)
    }

    private func follow(_ pointer: String, from resource: Place) -> Place? {
        var place = resource
        for key in JSONPointer.keys(of: pointer) {
            let items = place.json.array ?? []
            guard let json = place.json[key] ?? Int(key).flatMap({ items.indices.contains($0) ? items[$0] : nil })
            else { return nil }
            place = child(json, named: key, of: place)
        }
        return place
    }

    private func findNames() -> [String: Place] {
        var names: [String: Place] = [:]
        var pending: [(place: Place, isSchema: Bool)] = [(root, true)]
        while let (place, isSchema) = pending.popLast() {
            if names[place.base] == nil { names[place.base] = place }
            let anchors = [
                place.json["$anchor"]?.string, place.json["$dynamicAnchor"]?.string,
                identifier(of: place.json)?.fragment,
            ]
            for case let anchor? in anchors where !anchor.isEmpty { names["\(place.base)#\(anchor)"] = place }
            for (index, item) in (place.json.array ?? []).enumerated() {
                pending.append((child(item, named: String(index), of: place), true))
            }
            for (key, value) in place.json.object ?? [:] where !(isSchema && Self.dataKeywords.contains(key)) {
                pending.append((child(value, named: key, of: place), !(isSchema && Self.mapKeywords.contains(key))))
            }
        }
        return names
    }

    private static let dataKeywords: Set<String> = ["const", "enum", "default", "examples"]
    private static let mapKeywords: Set<String> = [
        "$defs", "definitions", "properties", "patternProperties", "dependencies", "dependentSchemas",
    ]
}
