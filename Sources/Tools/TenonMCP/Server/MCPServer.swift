import TenonJSON
package import TenonSession

/// Serves tools to one MCP client, a line for each message.
package final class MCPServer: Sendable {
    /// How long calls may go on after the input has ended, so that requests piped in from a file are answered.
    private static let grace: Duration = .seconds(5)

    private let session: ClientSession
    private let outbox: Outbox

    /// Creates a server, which asks for its tools again at each request.
    package init(output: File, tools: @escaping @Sendable () async -> [any Tool]) {
        outbox = Outbox(output)
        session = ClientSession(service: ToolService(tools: tools), isOverHTTP: false)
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
        let news = Task { await session.announceChanges { [outbox] in outbox.send($0) } }
        let timer: Task<Void, any Error> = await withDiscardingTaskGroup { replies in
            for await line in lines {
                let reply = receive(line)
                replies.addTask { [size = line.size] in
                    if let json = await reply() { self.outbox.send(json) }
                    self.outbox.flush { backlog.remove(bytes: size) }
                }
            }
            return Task {
                try await Task.sleep(for: Self.grace)
                session.end()
            }
        }
        timer.cancel()
        news.cancel()
        await withCheckedContinuation { flushed in outbox.close { flushed.resume() } }
    }

    private func receive(_ line: LineSplitter.Line) -> ClientSession.Reply {
        guard case .whole(let bytes) = line else {
            return { .refusal(RPCError.invalidRequest, "The message is larger than \(File.messageLimit >> 20) MB.") }
        }
        return session.receive(bytes) { [outbox] in outbox.send($0) }
    }
}

extension LineSplitter.Line {
    fileprivate var size: Int { if case .whole(let bytes) = self { bytes.count } else { 0 } }
}
