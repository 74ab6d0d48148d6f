import Synchronization
import TenonJSON
import TenonPlugins
import TenonSupport

/// Sorts what a server writes: each reply goes to the request that waits for it, and the rest to the log.
final class Inbox: Sendable {
    typealias PendingResult = AsyncThrowingStream<JSON, any Error>

    private struct State {
        var lastID: Int = 0
        var waiting: [JSON: PendingResult.Continuation] = [:]
        var ending: ServerFailure?
        var answer: (@Sendable (RPCMessage) -> Void)?
    }

    private let log: ServerLog
    private let onLine: @Sendable ([UInt8]) -> Void
    private let onNewTools: @Sendable () -> Void
    private let state = Mutex(State())

    /// `onLine` sees each line that the server writes, before any slip in it is forgiven.
    init(
        log: ServerLog, onLine: @escaping @Sendable ([UInt8]) -> Void = { _ in },
        onNewTools: @escaping @Sendable () -> Void
    ) {
        self.log = log
        self.onLine = onLine
        self.onNewTools = onNewTools
    }

    var hasEnded: Bool { state.withLock { $0.ending != nil } }

    /// Says where to answer the server's own requests.
    func answer(through send: @escaping @Sendable (RPCMessage) -> Void) { state.withLock { $0.answer = send } }

    /// A new request's id, and where its reply will arrive.
    func expectReply() throws -> (id: JSON, reply: PendingResult) {
        let (reply, continuation) = PendingResult.makeStream()
        return try state.withLock { state in
            if let ending = state.ending { throw ending }
            state.lastID += 1
            state.waiting[JSON(state.lastID)] = continuation
            return (JSON(state.lastID), reply)
        }
    }

    func isWaiting(for id: JSON) -> Bool { state.withLock { $0.waiting[id] != nil } }

    /// Ends the wait for a request, if it has not ended.
    func settle(_ id: JSON, with outcome: Result<JSON, any Error>) {
        state.withLock { $0.waiting.removeValue(forKey: id) }?.yield(with: outcome)
    }

    func end(_ how: String) {
        end(.ended(how: how + (log.takeLastWords().map { ", after printing: \($0)" } ?? "")))
    }

    func end(_ failure: ServerFailure) {
        refuseNewRequests(with: failure)
        failAll(with: failure)
    }

    /// Those that have been sent may still be answered.
    func refuseNewRequests(with failure: ServerFailure) { state.withLock { ($0.ending, $0.answer) = (failure, nil) } }

    func receive(printed line: LineSplitter.Line) {
        if case .whole(let bytes) = line { log.report(.printed, String(decoding: bytes, as: UTF8.self)) }
    }

    func receive(_ line: LineSplitter.Line) {
        guard case .whole(let bytes) = line else {
            return failAll(with: .oversized)
        }
        onLine(bytes)
        let json: JSON = (try? JSON(parsing: bytes)) ?? .null
        let messages: [RPCMessage] = (json.array ?? [json]).compactMap(RPCMessage.init)
        // A stray print breaks the protocol, but is too common to refuse a server for.
        if messages.isEmpty, !failRequest(answeredBy: bytes) { receive(printed: line) }
        for message in messages { receive(message) }
    }

    /// Ends the wait for a reply that came but cannot be read, and returns whether the bytes were one.
    private func failRequest(answeredBy bytes: [UInt8]) -> Bool {
        let ends = String(decoding: bytes.prefix(200) + bytes.suffix(200), as: UTF8.self)
        guard ends.hasPrefix("{"), ends.contains("\"jsonrpc\""), !ends.contains("\"method\""),
            let id = ends.firstMatch(of: /"id"\s*:\s*(\d+)/).flatMap({ Int($0.1) })
        else { return false }
        settle(JSON(id), with: .failure(ServerFailure.misbehaved(how: "sent a reply that is not valid JSON-RPC")))
        return true
    }

    private func receive(_ message: RPCMessage) {
        switch message {
        case .response(let id?, let outcome) where id != .null:
            settle(id, with: outcome.mapError { $0 })
        case .response(_, let outcome):
            if case .failure(let error) = outcome { log.report(.warning, "\(error)") }
        case .request(let id, let method, _):
            let refusal = RPCError(code: RPCError.methodNotFound, "This client only calls tools.")
            state.withLock { $0.answer }?(.response(id: id, method == "ping" ? .success([:]) : .failure(refusal)))
        case .notification("notifications/progress", let report):
            let fraction: Double = (report["progress"]?.double ?? .nan) / (report["total"]?.double ?? .nan)
            log.report(
                .progress, report["message"]?.string ?? "", fraction: fraction.isFinite ? min(max(fraction, 0), 1) : nil
            )
        case .notification("notifications/message", let entry):
            let kinds: [JSON?: Plugin.Event.Kind] = [
                "debug": .debug, "info": .info, "notice": .info, "warning": .warning,
            ]
            log.report(kinds[entry["level"]] ?? .error, entry["data"].map { $0.string ?? $0.description } ?? "")
        case .notification("notifications/tools/list_changed", _):
            onNewTools()
        case .notification:
            break
        }
    }

    private func failAll(with failure: ServerFailure) {
        for id in state.withLock({ Array($0.waiting.keys) }) { settle(id, with: .failure(failure)) }
    }
}
