import TenonHTTP
import TenonJSON

/// Reads a reply's body as completion chunks: server-sent events, or one document from a server that does not stream.
struct ChunkStream {
    private typealias RequestError = ChatCompletionsLanguageModel.RequestError

    private var stream = EventStream(limit: 16 << 20)
    private var hasFinishReason: Bool = false
    /// Whether the server has said that nothing follows.
    private(set) var isDone: Bool = false

    /// Whether the reply reached its end. Servers leave out either of the two signs.
    var isComplete: Bool { isDone || hasFinishReason }

    mutating func chunks(in bytes: [UInt8]) throws -> [JSON] {
        guard let events = try? stream.events(in: bytes) else { throw RequestError.invalidStreamData }
        return try events.compactMap { try chunk(from: $0) }
    }

    /// What the end of the body completes.
    mutating func remainder() throws -> [JSON] {
        // An event that the end cut short is no fault of its own: `isComplete` tells whether it mattered.
        let last = (try? chunks(in: Array("\n\n".utf8))) ?? []
        guard let document = stream.document else { return last }
        guard let whole = try? JSON(parsing: document), whole["choices"] ?? whole["error"] != nil else {
            throw RequestError.invalidStreamData
        }
        isDone = true
        return [whole]
    }

    private mutating func chunk(from event: [UInt8]) throws -> JSON? {
        isDone = isDone || event.starts(with: "[DONE]".utf8)
        if isDone { return nil }
        guard let chunk = try? JSON(parsing: event), chunk.object != nil else { throw RequestError.invalidStreamData }
        if chunk["choices"]?.array?.first?["finish_reason"]?.string?.isEmpty == false { hasFinishReason = true }
        return chunk
    }
}
