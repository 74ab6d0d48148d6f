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
    private var pendingID: String?
    /// The id of the last whole event that had one, from which a server may let a client resume.
    package private(set) var lastEventID: String?
    /// How long the server wants a client to wait before it does.
    package private(set) var retryDelay: Duration?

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
            func field(_ name: String) -> ArraySlice<UInt8>? {
                text.starts(with: name.utf8) ? text.dropFirst(name.utf8.count).drop { $0 == UInt8(ascii: " ") } : nil
            }
            if text.isEmpty { lastEventID = pendingID.take() ?? lastEventID }
            if let data = field("data:") {
                if !hasEvents { pending = [] }
                hasEvents = true
                pending += data + "\n".utf8
            } else if let id = field("id:") {
                pendingID = String(decoding: id, as: UTF8.self)
            } else if let delay = field("retry:") {
                retryDelay = UInt32(String(decoding: delay, as: UTF8.self)).map { .milliseconds($0) } ?? retryDelay
            } else if !hasEvents, text.first != UInt8(ascii: ":") {
                pending += text
            } else if hasEvents, text.isEmpty, case let data = exchange(&pending, with: []), data.count > 1 {
                events.append(data)
            }
        }
        return events
    }
}
