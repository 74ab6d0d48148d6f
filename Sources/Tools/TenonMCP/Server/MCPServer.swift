import Synchronization
import TenonJSON
package import TenonSession

/// Serves tools to one MCP client. Requests run side by side, and each can be cancelled.
package final class MCPServer: Sendable {
    private struct State {
        var hasShakenHands: Bool = false
        /// The requests that have been neither answered nor cancelled, by their ids.
        var running: [JSON: Task<JSON?, Never>] = [:]
    }

    /// How long calls may go on after the input has ended, so that requests piped in from a file are answered.
    private static let grace: Duration = .seconds(5)

    private let service: ToolService
    private let outbox: Outbox
    private let state = Mutex(State())

    /// Creates a server, which asks for its tools again at each request.
    package init(output: File, tools: @escaping @Sendable () async -> [any Tool]) {
        outbox = Outbox(output)
        service = ToolService(tools: tools)
    }

    /// Answers requests until the input ends or the task is cancelled.
    package func serve(_ input: File) async {
        let (lines, reader) = AsyncStream<LineSplitter.Line>.makeStream()
        let backlog = Backlog()
        input.readLines { line in
            backlog.add(bytes: line.size)
            reader.yield(line)
        } atEnd: {
            reader.finish()
        }
        let timer: Task<Void, any Error> = await withDiscardingTaskGroup { replies in
            for await line in lines {
                let reply: @Sendable () async -> JSON? = receive(line)
                replies.addTask { [size = line.size] in
                    if let json = await reply() { self.outbox.send(json) }
                    self.outbox.flush { backlog.remove(bytes: size) }
                }
            }
            return Task { [grace = Task.isCancelled ? .zero : Self.grace] in
                try await Task.sleep(for: grace)
                for task in state.withLock({ $0.running.values }) { task.cancel() }
            }
        }
        timer.cancel()
        await withCheckedContinuation { flushed in outbox.close { flushed.resume() } }
    }

    /// Starts what a line asks for, in the order of arrival, and returns a way to wait for the reply.
    private func receive(_ line: LineSplitter.Line) -> @Sendable () async -> JSON? {
        guard case .whole(let bytes) = line else {
            return {
                Self.refusal(RPCError.invalidRequest, "The message is larger than \(File.messageLimit >> 20) MB.")
            }
        }
        do {
            let json = try JSON(parsing: bytes)
            // Revision 2025-03-26 lets a client send a batch.
            guard let batch = json.array, !batch.isEmpty else { return start(json) }
            let started: [@Sendable () async -> JSON?] = batch.map(start)
            return {
                var replies: [JSON] = []
                for reply in started { if let json = await reply() { replies.append(json) } }
                return replies.isEmpty ? nil : .array(replies)
            }
        } catch {
            return { Self.refusal(RPCError.parseError, "The message is not JSON: \(error).") }
        }
    }

    private func start(_ json: JSON) -> @Sendable () async -> JSON? {
        switch RPCMessage(json) {
        case nil:
            return {
                Self.refusal(
                    RPCError.invalidRequest, "This is not a JSON-RPC 2.0 request.", id: RPCMessage.id(of: json))
            }
        case .request(let id, let method, let parameters):
            guard let task = start(id: id, method: method, parameters: parameters) else {
                return { Self.refusal(RPCError.invalidRequest, "A request with this id is still running.", id: id) }
            }
            return { await task.value }
        case .notification("notifications/cancelled", let parameters):
            state.withLock { state in parameters["requestId"].flatMap { state.running.removeValue(forKey: $0) } }?
                .cancel()
            return { nil }
        case .notification, .response:
            return { nil }
        }
    }

    private func start(id: JSON, method: String, parameters: JSON) -> Task<JSON?, Never>? {
        state.withLock { state in
            guard state.running[id] == nil else { return nil }
            if method == "initialize" { state.hasShakenHands = true }
            let request = ToolService.Request(
                method: method, parameters: parameters, followsHandshake: state.hasShakenHands
            ) {
                [self] message in self.state.withLock { if $0.running[id] != nil { outbox.send(message) } }
            }
            state.running[id] = Task {
                let outcome = await service.outcome(of: request)
                return self.state.withLock { state in
                    guard !Task.isCancelled, state.running.removeValue(forKey: id) != nil else { return nil }
                    return RPCMessage.response(id: id, outcome).json
                }
            }
            return state.running[id]
        }
    }

    private static func refusal(_ code: Int, _ text: String, id: JSON? = nil) -> JSON {
        RPCMessage.response(id: id, .failure(RPCError(code: code, text))).json
    }
}

extension LineSplitter.Line {
    fileprivate var size: Int { if case .whole(let bytes) = self { bytes.count } else { 0 } }
}
