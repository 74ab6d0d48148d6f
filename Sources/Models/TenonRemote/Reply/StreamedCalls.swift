import TenonJSON

/// Sorts the fragments of streamed tool calls into calls, though servers omit or repeat both indices and identifiers.
struct StreamedCalls {
    struct Call {
        let id: String
        fileprivate let serverID: String?
        fileprivate let index: Int?
        var name: String = ""
        var arguments: String = ""
        /// What the server wants to see again on the call, such as a signature.
        var extra: JSON?
    }

    private(set) var calls: [Call] = []

    /// Adds a fragment, and returns its call with the text that is new, once the call has a name.
    mutating func add(_ fragment: JSON) -> (call: Call, text: String)? {
        let serverID: String? = fragment["id"]?.string.flatMap { $0.isEmpty ? nil : $0 }
        let index: Int? = fragment["index"]?.int
        let name = fragment["function"]?["name"]?.string ?? ""
        let text = fragment["function"]?["arguments"].map { $0.string ?? ($0 == .null ? "" : $0.text()) } ?? ""

        var position =
            calls.lastIndex { $0.index == index ?? $0.index && $0.serverID == serverID ?? $0.serverID } ?? calls.count
        // With nothing else to go by, a name after whole arguments starts the next call.
        if position < calls.count, !name.isEmpty, name != calls[position].name || !text.allSatisfy(\.isWhitespace),
            !calls[position].name.isEmpty, (try? JSON(parsing: calls[position].arguments)) != nil
        {
            position = calls.count
        }
        if position == calls.count {
            let unique: String? = calls.contains { $0.id == serverID } ? nil : serverID
            calls.append(Call(id: unique ?? Self.newID(), serverID: serverID, index: index))
        }
        let wasNamed = !calls[position].name.isEmpty
        if !wasNamed { calls[position].name = name }
        calls[position].arguments += text
        calls[position].extra = fragment["extra_content"] ?? calls[position].extra
        return calls[position].name.isEmpty ? nil : (calls[position], wasNamed ? text : calls[position].arguments)
    }

    /// Nine letters and digits, the one form that every chat template accepts.
    private static func newID() -> String {
        String((0..<9).compactMap { _ in "abcdefghijklmnopqrstuvwxyz0123456789".randomElement() })
    }
}
