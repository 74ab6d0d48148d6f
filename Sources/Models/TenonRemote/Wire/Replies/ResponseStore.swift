import Foundation
import Synchronization
import TenonJSON

/// The latest responses with their conversations, in memory. Only whoever was told an id can ask for one.
package final class ResponseStore: Sendable {
    /// A response's random name. The ids of its items hold it, so that they can be found too.
    struct ID: CustomStringConvertible {
        fileprivate let key: String = UUID().uuidString.lowercased().filter { $0 != "-" }

        var description: String { "resp_\(key)" }

        func item(_ prefix: String, at index: Int) -> String { "\(prefix)_\(key)_\(index)" }
    }

    /// Kept as text, which is smaller than parsed JSON and whose size is known.
    private struct Entry {
        let key: String
        let response: String
        let input: String

        var size: Int { response.utf8.count + input.utf8.count }
    }

    private let mostResponses: Int
    private let mostBytes: Int
    /// The least recently used comes first, and is the first to go.
    private let entries = Mutex<[Entry]>([])

    package init(mostResponses: Int = 1000, mostBytes: Int = 64 << 20) {
        self.mostResponses = mostResponses
        self.mostBytes = mostBytes
    }

    /// A response as it was sent.
    package func response(id: String) -> String? { use(id)?.response }

    /// Returns whether there was such a response.
    package func remove(id: String) -> Bool {
        entries.withLock { entries in
            entries.firstIndex { $0.key == Self.key(in: id) }.map { entries.remove(at: $0) } != nil
        }
    }

    func keep(_ response: JSON, after input: [JSON], under id: ID) {
        let entry = Entry(key: id.key, response: response.text(), input: JSON.array(input).text())
        guard entry.size <= mostBytes else { return }
        entries.withLock { entries in
            entries.append(entry)
            var size = entries.reduce(0) { $0 + $1.size }
            while entries.count > mostResponses || size > mostBytes { size -= entries.removeFirst().size }
        }
    }

    /// The items that led to a response, and then its own.
    func conversation(endingWith id: String) throws -> [JSON] {
        guard let entry = use(id) else {
            throw ChatCompletionsLanguageModel.APIError(
                message: """
                    The previous response is not stored. The server keeps the latest \(mostResponses), within \
                    \(mostBytes >> 20) MB, until it stops. Send the whole conversation as 'input'.
                    """, param: "previous_response_id", code: "previous_response_not_found")
        }
        return try (JSON(parsing: entry.input).array ?? []) + Self.output(of: entry)
    }

    func item(id: String) -> JSON? { use(id).flatMap { try? Self.output(of: $0) }?.first { $0["id"]?.string == id } }

    private func use(_ id: String) -> Entry? {
        let key = Self.key(in: id)
        return entries.withLock { entries in
            guard let index = entries.firstIndex(where: { $0.key == key }) else { return nil }
            entries.append(entries.remove(at: index))
            return entries.last
        }
    }

    private static func key(in id: String) -> String { String(id.split(separator: "_").dropFirst().first ?? "") }

    private static func output(of entry: Entry) throws -> [JSON] {
        try JSON(parsing: entry.response)["output"]?.array ?? []
    }
}
