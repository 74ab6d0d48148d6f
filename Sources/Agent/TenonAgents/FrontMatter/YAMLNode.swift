import Foundation
import TenonSupport

/// A value in a header. Scalars stay text until they are read, so that `no` and `1.10` can be names.
struct YAMLNode: Sendable {
    enum Value: Sendable {
        case null
        case text(String)
        case list([YAMLNode])
        case table([YAMLNode])
    }

    let value: Value
    let place: Place
    /// The key that this value, or the list that holds it, is written under.
    let key: String?

    /// A member that is present and has a value.
    subscript(key: String) -> YAMLNode? {
        guard case .table(let members) = value, let member = members.first(where: { $0.key == key }) else { return nil }
        if case .null = member.value { return nil }
        return member
    }

    /// The items of a list. One value alone counts as a list of one.
    var items: [YAMLNode] { if case .list(let items) = value { items } else { [self] } }

    func members() throws(TenonError) -> [(key: String, value: YAMLNode)] {
        switch value {
        case .null: []
        case .table(let members): members.map { ($0.key ?? "", $0) }
        default: throw fault("must be lines of the form 'key: value'.")
        }
    }

    /// Refuses any other key, which is most likely a typing mistake.
    func allow(keys: [String]) throws(TenonError) {
        guard let (key, member) = try members().first(where: { !keys.contains($0.key) }) else { return }
        throw member.place.fault(
            "Unknown key '\(key)'.\(key.suggestion(from: keys)) The keys here are: \(keys.joined(separator: ", ")).")
    }

    func required(_ key: String) throws(TenonError) -> YAMLNode {
        guard let member = self[key] else { throw fault("needs the key '\(key)'.") }
        return member
    }

    func string() throws(TenonError) -> String {
        guard case .text(let text) = value else { throw fault("must be text.") }
        return text
    }

    func strings(_ key: String) throws -> [String] { try self[key]?.items.map { try $0.string() } ?? [] }

    func table(_ key: String) throws -> [String: String] {
        try self[key]?.members().reduce(into: [:]) { $0[$1.key] = try $1.value.string() } ?? [:]
    }

    func url() throws(TenonError) -> URL { place.resolve(try string()) }

    func bool() throws(TenonError) -> Bool { try choice(["true": true, "false": false, "yes": true, "no": false]) }

    func number<Number: LosslessStringConvertible & Comparable>(in range: ClosedRange<Number>) throws(TenonError)
        -> Number
    {
        guard let number = Number(try string()), range.contains(number) else {
            throw fault("must be a number from \(range.lowerBound) to \(range.upperBound), not '\(try string())'.")
        }
        return number
    }

    func choice<Choice>(_ choices: KeyValuePairs<String, Choice>) throws(TenonError) -> Choice {
        let word = try string()
        let words = choices.map(\.key)
        guard let choice = choices.first(where: { $0.key == word.lowercased() }) else {
            throw fault(
                "must be one of \(words.joined(separator: ", ")), not '\(word)'.\(word.suggestion(from: words))")
        }
        return choice.value
    }

    /// An error about this value. `problem` continues a sentence whose subject is the value.
    func fault(_ problem: String) -> TenonError { place.fault("\(key.map { "'\($0)'" } ?? "The header") \(problem)") }
}
