import TenonJSON
import TenonSupport

extension SchemaReader {
    mutating func keywords(at place: Place) throws(TenonError) -> [Keyword] {
        if let accepts = place.json.bool { return accepts ? [] : [.never] }
        guard let object = place.json.object else { throw place.mustBe("an object, true or false") }
        if document.ignoresSiblingsOfReferences, let reference = member("$ref", of: place) {
            return [.reference(try identify(target(of: reference)))]
        }
        var keywords: [Keyword] = []
        for (key, json) in object where key != "description" && key != "title" {
            let value = Place(json: json, pointer: JSONPointer.appending(key, to: place.pointer), base: place.base)
            if let keyword = try assertion(key, value, in: place) {
                keywords.append(keyword)
            } else if let keyword = try applicator(key, value, in: place) {
                keywords.append(keyword)
            } else if key == "dependencies" || key == "dependentRequired" || key == "dependentSchemas" {
                keywords += try dependencies(value)
            }
        }
        if let keyword = try items(of: place) { keywords.append(keyword) }
        if let keyword = try properties(of: place) { keywords.append(keyword) }
        if let id = try subschema("unevaluatedItems", of: place) { keywords.append(.unevaluatedItems(id)) }
        if let id = try subschema("unevaluatedProperties", of: place) { keywords.append(.unevaluatedProperties(id)) }
        return keywords
    }

    /// Reads a keyword that has no subschema.
    private mutating func assertion(_ key: String, _ value: Place, in parent: Place) throws(TenonError) -> Keyword? {
        switch key {
        case "type": return .type(try value.types())
        case "const": return .values([value.json], [value.json])
        case "enum":
            guard let values = value.json.array else { throw value.mustBe("an array") }
            return .values(values, Set(values))
        // In draft 4, the exclusive keywords are flags on the inclusive ones.
        case "minimum": return .minimum(try value.number(), isExclusive: parent.json["exclusiveMinimum"] == true)
        case "maximum": return .maximum(try value.number(), isExclusive: parent.json["exclusiveMaximum"] == true)
        case "exclusiveMinimum" where value.json.bool == nil: return .minimum(try value.number(), isExclusive: true)
        case "exclusiveMaximum" where value.json.bool == nil: return .maximum(try value.number(), isExclusive: true)
        case "multipleOf":
            guard let step = value.json.number, step.isUsableDivisor else {
                throw value.mustBe("a number above 0 with at most \(JSON.Number.maximumDivisorDigits) digits")
            }
            return .multipleOf(step)
        case "minLength": return .minLength(try value.count())
        case "maxLength": return .maxLength(try value.count())
        case "pattern": return .pattern(try pattern(value.string(), at: value))
        case "format" where formats == .asserted:
            let name = try value.string()
            return Format(rawValue: name).map(Keyword.format) ?? .unknownFormat(name)
        case "minItems": return .minItems(try value.count())
        case "maxItems": return .maxItems(try value.count())
        case "uniqueItems":
            guard let isUnique = value.json.bool else { throw value.mustBe("true or false") }
            return isUnique ? .uniqueItems : nil
        case "required": return .required(try value.strings())
        case "minProperties": return .minProperties(try value.count())
        case "maxProperties": return .maxProperties(try value.count())
        // Other tools use this name for a number that ranks the property itself.
        case "x-order": return (try? value.strings()).map(Keyword.order)
        default: return nil
        }
    }

    private mutating func applicator(_ key: String, _ value: Place, in parent: Place) throws(TenonError) -> Keyword? {
        switch key {
        case "$ref", "$recursiveRef": return .reference(try identify(target(of: value)))
        case "$dynamicRef":
            let target = try target(of: value)
            let anchor = URI.split(try value.string()).fragment
            guard target.json["$dynamicAnchor"]?.string == anchor else { return .reference(try identify(target)) }
            usesDynamicReferences = true
            return .dynamicReference(anchor: anchor, fallback: try identify(target))
        case "allOf": return .allOf(try subschemas(value))
        case "anyOf": return .anyOf(try subschemas(value))
        case "oneOf": return .oneOf(try subschemas(value))
        case "not": return try subschema(key, of: parent).map(Keyword.not)
        case "propertyNames": return try subschema(key, of: parent).map(Keyword.propertyNames)
        case "if":
            let then = try subschema("then", of: parent)
            let otherwise = try subschema("else", of: parent)
            return try subschema(key, of: parent).map { .conditional($0, then: then, else: otherwise) }
        case "contains":
            let min = try member("minContains", of: parent)?.count() ?? 1
            let max: Int? = try member("maxContains", of: parent)?.count()
            return try subschema(key, of: parent).map { .contains($0, min: min, max: max) }
        default: return nil
        }
    }

    private mutating func dependencies(_ value: Place) throws(TenonError) -> [Keyword] {
        try members(value).map { name, place throws(TenonError) in
            place.json.array == nil
                ? .dependentSchema(name, try identify(place)) : .dependentRequired(name, try place.strings())
        }
    }

    private mutating func items(of place: Place) throws(TenonError) -> Keyword? {
        if place.json["items"]?.array != nil, let tuple = member("items", of: place) {
            return .items(prefix: try subschemas(tuple), rest: try subschema("additionalItems", of: place))
        }
        let rest: Schema.ID? = try subschema("items", of: place)
        guard let tuple = member("prefixItems", of: place) else { return rest.map { .items(prefix: [], rest: $0) } }
        return .items(prefix: try subschemas(tuple), rest: rest)
    }

    private mutating func properties(of place: Place) throws(TenonError) -> Keyword? {
        let named = member("properties", of: place)
        let matched = member("patternProperties", of: place)
        let additional: Schema.ID? = try subschema("additionalProperties", of: place)
        guard named != nil || matched != nil || additional != nil else { return nil }
        return .properties(
            Keyword.Properties(
                named: try members(named).map { name, place throws(TenonError) in (name, try identify(place)) },
                patterns: try members(matched).map { source, place throws(TenonError) in
                    (try pattern(source, at: place), try identify(place))
                },
                additional: additional))
    }
}
