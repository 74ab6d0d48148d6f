/// A message on its way through a worker's socket: a tag, three numbers and two texts, after a header of six words.
///
/// Both ends are the same executable, so the format has no version. A plugin can still write anything at all here.
struct Packet {
    struct Malformed: Error {}

    static let maximumBody: Int = 16 << 20
    private static let headerSize: Int = 6 * MemoryLayout<UInt64>.size

    var tag: UInt64
    var id: UInt64 = 0
    var first: UInt64 = 0
    var second: UInt64 = 0
    var name: String = ""
    var body: String = ""

    var bytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(Self.headerSize + name.utf8.count + body.utf8.count)
        let header = (tag, id, first, second, UInt64(name.utf8.count), UInt64(body.utf8.count))
        withUnsafeBytes(of: header) { bytes += $0 }
        bytes += name.utf8
        bytes += body.utf8
        return bytes
    }

    /// Removes the first packet from `bytes`, or returns nil if it has not all arrived.
    static func take(from bytes: inout ArraySlice<UInt8>) throws(Malformed) -> Packet? {
        guard bytes.count >= headerSize else { return nil }
        let (tag, id, first, second, nameSize, bodySize) = bytes.withUnsafeBytes {
            $0.loadUnaligned(as: (UInt64, UInt64, UInt64, UInt64, UInt64, UInt64).self)
        }
        guard nameSize <= maximumBody, bodySize <= maximumBody else { throw Malformed() }
        let texts = bytes.dropFirst(headerSize).prefix(Int(nameSize + bodySize))
        guard texts.count == nameSize + bodySize else { return nil }
        bytes = bytes[texts.endIndex...]
        return Packet(
            tag: tag, id: id, first: first, second: second,
            name: String(decoding: texts.prefix(Int(nameSize)), as: UTF8.self),
            body: String(decoding: texts.suffix(Int(bodySize)), as: UTF8.self))
    }
}

// MARK: Messages

extension Packet {
    private enum Tag: UInt64 {
        case setUp = 1
        case load, open, call, close, cancel, reply
        case completed, log, progress, request, fault, printed, ended
    }

    /// The first packet to a worker, which tells it how to confine itself.
    init(setUp: String) { self.init(tag: Tag.setUp.rawValue, body: setUp) }

    init(_ message: HostMessage) {
        self =
            switch message {
            case .start(let id, .load(let path)): Packet(tag: Tag.load.rawValue, id: id, body: path)
            case .start(let id, .open(let settings, let threading)):
                Packet(tag: Tag.open.rawValue, id: id, first: threading.rawValue, body: settings)
            case .start(let id, .call(let tool, let arguments)):
                Packet(tag: Tag.call.rawValue, id: id, name: tool, body: arguments)
            case .start(let id, .close): Packet(tag: Tag.close.rawValue, id: id)
            case .cancel(let id): Packet(tag: Tag.cancel.rawValue, id: id)
            case .reply(let id, let completion): Packet(.reply, id: id, completion)
            }
    }

    init(_ message: PluginMessage) {
        self =
            switch message {
            case .completed(let id, let completion): Packet(.completed, id: id, completion)
            case .log(let level, let text):
                Packet(tag: Tag.log.rawValue, first: UInt64(truncatingIfNeeded: level), body: text)
            case .progress(let id, let fraction, let text):
                Packet(tag: Tag.progress.rawValue, id: id, first: fraction.bitPattern, body: text)
            case .request(let id, let call, let method, let json):
                Packet(tag: Tag.request.rawValue, id: id, first: call, name: method, body: json)
            case .fault(let text): Packet(tag: Tag.fault.rawValue, body: text)
            case .printed(let text): Packet(tag: Tag.printed.rawValue, body: text)
            case .ended(let cause): Packet(tag: Tag.ended.rawValue, body: cause)
            }
    }

    private init(_ tag: Tag, id: UInt64, _ completion: Completion) {
        self.init(
            tag: tag.rawValue, id: id, first: UInt64(truncatingIfNeeded: completion.status),
            second: completion.isJSON ? 1 : 0, body: completion.body)
    }

    var setUp: String? { tag == Tag.setUp.rawValue ? body : nil }

    var hostMessage: HostMessage? {
        switch Tag(rawValue: tag) {
        case .load: .start(id: id, .load(path: body))
        case .open: Threading(rawValue: first).map { .start(id: id, .open(settings: body, threading: $0)) }
        case .call: .start(id: id, .call(tool: name, arguments: body))
        case .close: .start(id: id, .close)
        case .cancel: .cancel(id: id)
        case .reply: .reply(request: id, completion)
        default: nil
        }
    }

    var pluginMessage: PluginMessage? {
        switch Tag(rawValue: tag) {
        case .completed: .completed(id: id, completion)
        case .log: .log(level: Int32(truncatingIfNeeded: first), body)
        case .progress: .progress(id: id, fraction: Double(bitPattern: first), body)
        case .request: .request(id: id, call: first, method: name, json: body)
        case .fault: .fault(body)
        case .printed: .printed(body)
        case .ended: .ended(cause: body)
        default: nil
        }
    }

    private var completion: Completion {
        Completion(status: Int32(truncatingIfNeeded: first), isJSON: second == 1, body: body)
    }
}
