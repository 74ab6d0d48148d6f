import Synchronization
package import TenonJSON
package import TenonPlugins
import TenonSession

/// One run of a server, for a tester. Unlike ``MCPClient`` it starts nothing again, and notes what a client forgives.
package final class ServerRun: Sendable {
    /// The ways in which the server has strayed from the protocol.
    package struct Slips: Sendable {
        /// The first line of its standard output that was no message.
        package var strayLine: String?
        package var hasAnsweredTwice: Bool = false
        /// The first error of the protocol with which it answered a call.
        package var protocolError: String?

        package init() {}
    }

    private final class Audit: Sendable {
        let slips = Mutex(Slips())
        private let answered = Mutex<Set<JSON>>([])

        /// A server that is started a second time counts its requests from the start.
        func reset() { answered.withLock { $0 = [] } }

        @Sendable func read(_ line: [UInt8]) {
            let json: JSON = (try? JSON(parsing: line)) ?? .null
            let messages = (json.array ?? [json]).compactMap(RPCMessage.init)
            if messages.isEmpty, !line.isEmpty {
                slips.withLock { $0.strayLine = $0.strayLine ?? String(decoding: line.prefix(200), as: UTF8.self) }
            }
            for case .response(let id?, _) in messages where id != .null {
                if !answered.withLock({ $0.insert(id).inserted }) { slips.withLock { $0.hasAnsweredTwice = true } }
            }
        }
    }

    private let connection: ServerConnection
    private let log: ServerLog
    private let audit: Audit
    private let timeout: Duration

    /// Starts the server, or throws a `TenonError` that says why it did not.
    package init(
        _ configuration: MCPServerConfiguration, timeout: Duration, onEvent: @escaping @Sendable (Plugin.Event) -> Void
    ) async throws {
        let log = ServerLog(name: configuration.name, redactor: configuration.redactor, onEvent: onEvent)
        let audit = Audit()
        (self.log, self.audit, self.timeout) = (log, audit, timeout)
        do {
            connection = try await ServerConnection.open(configuration, timeout: max(timeout, .seconds(60))) {
                audit.reset()
                return Inbox(log: log, onLine: audit.read, onNewTools: {})
            }
        } catch {
            try Task.checkCancellation()
            throw TenonError(.invalidPlugin, log.sentence(about: error))
        }
    }

    package var instructions: String { log.scrub(connection.instructions) }
    package var hasEnded: Bool { !connection.isAlive }
    package var processID: Int32? { connection.processID }

    package var slips: Slips {
        var slips = audit.slips.withLock { $0 }
        slips.strayLine = slips.strayLine.map(log.scrub)
        return slips
    }

    /// The definitions as the server wrote them.
    package func tools() async throws -> [JSON] {
        do {
            return try await connection.listTools()
        } catch {
            try Task.checkCancellation()
            throw TenonError(.invalidPlugin, log.sentence(about: error))
        }
    }

    /// Throws a ``PluginConnection/Interruption`` if there is no result.
    package func call(_ tool: String, arguments: JSON) async throws -> Completion {
        do {
            let result = try await connection.callTool(tool, arguments: arguments, headers: [:], timeout: timeout)
            return Completion(text: log.scrub(ServerTool.output(of: result)), isError: result["isError"] == true)
        } catch let error as RPCError {
            let text = log.sentence(about: error)
            audit.slips.withLock { $0.protocolError = $0.protocolError ?? text }
            return Completion(text: text, isError: true)
        } catch ServerFailure.timedOut(let limit) {
            throw PluginConnection.Interruption.timedOut(limit)
        } catch let failure as ServerFailure {
            throw PluginConnection.Interruption.ended(cause: log.scrub(failure.description))
        }
    }

    /// Stops the server. Throws a ``PluginConnection/Interruption`` if it had stopped by itself.
    package func close() async throws {
        let hadEnded = hasEnded
        await connection.close()
        if hadEnded { throw PluginConnection.Interruption.ended(cause: "had stopped by itself") }
    }
}
