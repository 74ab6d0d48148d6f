import TenonSupport

/// Reads server-sent events from a body that arrives in pieces.
package struct EventStream {
    /// An event, or a line of one, is longer than the limit.
    package struct TooLong: Error {}

    private let limit: Int
    private var splitter: LineSplitter
    /// The data of the event in progress, or all lines until the first event.
    private var pending: [UInt8] = []
    private var hasEvents: Bool = false

    package init(limit: Int) {
        self.limit = limit
        splitter = LineSplitter(limit: limit)
    }

    /// The lines so far, run together, if the body has turned out to be no stream of events.
    package var document: [UInt8]? { hasEvents || pending.isEmpty ? nil : pending }

    /// The data of each event that these bytes complete.
    package mutating func events(in bytes: [UInt8]) throws(TooLong) -> [[UInt8]] {
        var events: [[UInt8]] = []
        for line in splitter.lines(in: bytes) {
            guard case .whole(let bytes) = line, pending.count <= limit else { throw TooLong() }
            let text = bytes.dropFirst(bytes.starts(with: "\u{FEFF}".utf8) ? 3 : 0)
            if text.starts(with: "data:".utf8) {
                if !hasEvents { pending = [] }
                hasEvents = true
                pending += text.dropFirst(5).drop { $0 == UInt8(ascii: " ") } + "\n".utf8
            } else if !hasEvents, text.first != UInt8(ascii: ":") {
                pending += text
            } else if hasEvents, text.isEmpty, case let data = exchange(&pending, with: []), data.count > 1 {
                events.append(data)
            }
        }
        return events
    }
}
