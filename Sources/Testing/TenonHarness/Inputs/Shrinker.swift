import TenonJSON

/// Makes a failing input as small as it can, in a bounded time.
enum Shrinker {
    private static let attemptLimit: Int = 300
    private static let timeLimit: Duration = .seconds(15)

    /// The smallest valid value that was found, by steps from `value`, for which `fails` holds.
    ///
    /// Each attempt starts the subject anew, so one that is slow to start gets longer.
    static func shrink(_ value: JSON, startTime: Duration, isValid: (JSON) -> Bool, fails: (JSON) async throws -> Bool)
        async throws -> JSON
    {
        let deadline: ContinuousClock.Instant = .now + max(timeLimit, startTime * 100)
        var tried: Set<JSON> = [value]
        var smallest = value
        var candidates: ArraySlice<JSON> = value.simplifications[...]
        while let candidate = candidates.popFirst(), tried.count < attemptLimit, .now < deadline {
            guard isValid(candidate), tried.insert(candidate).inserted, try await fails(candidate) else { continue }
            smallest = candidate
            candidates = candidate.simplifications[...]
        }
        return smallest
    }
}

extension JSON {
    /// Values that are a step simpler than this one, with the boldest steps first.
    fileprivate var simplifications: [JSON] {
        switch self {
        case .null, .bool(false):
            return []
        case .bool(true):
            return [false]
        case .number(let number):
            return number.simplifications
        case .string(let text):
            let scalars = Array(text.unicodeScalars)
            let plain: [[Unicode.Scalar]] = scalars.allSatisfy { $0 == "a" } ? [] : [scalars.map { _ in "a" }]
            return (plain + scalars.cuts).map { .string(String(String.UnicodeScalarView($0))) }
        case .array(let elements):
            let edits: [[JSON]] = elements.indices.prefix(8).flatMap { index in
                elements[index].simplifications.map { elements[..<index] + [$0] + elements[(index + 1)...] }
            }
            return (elements.cuts + edits).map(JSON.array)
        case .object(let members):
            let edits =
                members.keys.map { ($0, nil) }
                + members.flatMap { key, value in value.simplifications.map { (key, $0) } }
            return edits.map { key, value in
                var edited = members
                edited[key] = value
                return .object(edited)
            }
        }
    }
}

extension JSON.Number {
    /// Powers of ten find the order of magnitude, and then halving the distance finds the edge.
    fileprivate var simplifications: [JSON] {
        let whole: Int128? = exactly()
        let size: UInt128 = whole?.magnitude ?? (abs(double) < 1e38 ? UInt128(abs(double)) : UInt128(1e38)) + 1
        let powers = sequence(first: UInt128(1)) { $0 < size / 10 ? $0 * 10 : nil }
        let nearer = sequence(first: size / 2) { $0 > 1 ? $0 / 2 : nil }.map { size - $0 }
        return ([0] + powers + nearer).filter { $0 < size }.map { JSON(Int128($0) * (double < 0 ? -1 : 1)) }
    }
}

extension Array {
    /// Shorter versions: nothing, then without ever smaller pieces at either end, then without one element.
    fileprivate var cuts: [Self] {
        guard !isEmpty else { return [] }
        let sizes = sequence(first: (count + 1) / 2) { $0 > 1 ? $0 / 2 : nil }
        let singles: [Self] = count > 32 ? [] : indices.map { Self(self[..<$0] + self[($0 + 1)...]) }
        return [[]] + sizes.flatMap { [Self(dropLast($0)), Self(dropFirst($0))] } + singles
    }
}
