import TenonJSON
import TenonSupport

/// Reads a reply's body as completion chunks: server-sent events, or one document from a server that does not stream.
struct ChunkStream {
    private typealias RequestError = ChatCompletionsLanguageModel.RequestError

    private static let eventLimit: Int = 16 << 20

    private var splitter = LineSplitter(limit: eventLimit)
    /// The data of the event in progress, or the whole body until the first event.
    private var pending: [UInt8] = []
    private var hasEvents: Bool = false
    private var hasFinishReason: Bool = false
    /// Whether the server has said that nothing follows.
    private(set) var isDone: Bool = false

    /// Whether the reply reached its end. Servers leave out either of the two signs.
    var isComplete: Bool { isDone || hasFinishReason }

    mutating func chunks(in bytes: some Sequence<UInt8>) throws -> [JSON] {
        try splitter.lines(in: bytes).compactMap { try read($0) }
    }

    /// What the end of the body completes.
    mutating func remainder() throws -> [JSON] {
        // An event that the end cut short is no fault of its own: `isComplete` tells whether it mattered.
        let last: [JSON] = (try? chunks(in: "\n\n".utf8)) ?? []
        if hasEvents || pending.isEmpty { return last }
        guard let whole = try? JSON(parsing: pending), whole["choices"] ?? whole["error"] != nil else {
            throw RequestError.invalidStreamData
        }
        isDone = true
        return [whole]
    }

    private mutating func read(_ line: LineSplitter.Line) throws -> JSON? {
        guard case .whole(let bytes) = line, pending.count <= Self.eventLimit else {
            throw RequestError.invalidStreamData
        }
        let text: ArraySlice<UInt8> = bytes.trimmingPrefix("\u{FEFF}".utf8)
        if isDone || text.first == UInt8(ascii: ":") { return nil }
        if text.starts(with: "data:".utf8) {
            if !hasEvents { pending = [] }
            hasEvents = true
            pending += text.dropFirst(5).drop { $0 == UInt8(ascii: " ") } + "\n".utf8
        } else if !hasEvents {
            pending += text
        } else if text.isEmpty {
            return try dispatch()
        }
        return nil
    }

    private mutating func dispatch() throws -> JSON? {
        defer { pending = [] }
        isDone = pending.starts(with: "[DONE]".utf8)
        if isDone || pending.count <= 1 { return nil }
        guard let chunk = try? JSON(parsing: pending), chunk.object != nil else { throw RequestError.invalidStreamData }
        if chunk["choices"]?.array?.first?["finish_reason"]?.string?.isEmpty == false { hasFinishReason = true }
        return chunk
    }
}
