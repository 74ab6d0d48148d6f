extension Frame {
    private enum Tag: UInt64 {
        case setUp = 1
        case load, open, call, close, cancel, reply
        case completed, log, progress, request, fault, printed, ended
    }

    /// The first frame to a worker, which tells it how to confine itself.
    init(setUp: String) { self.init(tag: Tag.setUp.rawValue, body: setUp) }

    init(_ message: HostMessage) {
        self =
            switch message {
            case .start(let id, .load(let path)): Frame(tag: Tag.load.rawValue, id: id, body: path)
            case .start(let id, .open(let settings, let threading)):
                Frame(tag: Tag.open.rawValue, id: id, first: threading.rawValue, body: settings)
            case .start(let id, .call(let tool, let arguments)):
                Frame(tag: Tag.call.rawValue, id: id, name: tool, body: arguments)
            case .start(let id, .close): Frame(tag: Tag.close.rawValue, id: id)
            case .cancel(let id): Frame(tag: Tag.cancel.rawValue, id: id)
            case .reply(let id, let completion): Frame(.reply, id: id, completion)
            }
    }

    init(_ message: PluginMessage) {
        self =
            switch message {
            case .completed(let id, let completion): Frame(.completed, id: id, completion)
            case .log(let level, let text):
                Frame(tag: Tag.log.rawValue, first: UInt64(truncatingIfNeeded: level), body: text)
            case .progress(let id, let fraction, let text):
                Frame(tag: Tag.progress.rawValue, id: id, first: fraction.bitPattern, body: text)
            case .request(let id, let call, let method, let json):
                Frame(tag: Tag.request.rawValue, id: id, first: call, name: method, body: json)
            case .fault(let text): Frame(tag: Tag.fault.rawValue, body: text)
            case .printed(let text): Frame(tag: Tag.printed.rawValue, body: text)
            case .ended(let cause): Frame(tag: Tag.ended.rawValue, body: cause)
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
