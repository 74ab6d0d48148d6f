import CTenon
import FoundationEssentials
import Synchronization
import TenonJSON

/// One session of a Swift plugin: its own tools, and a task for each running call.
final class ExportedSession: Sendable {
    private let link: HostLink
    private let tools: [ExportedTool]
    private let identity = ToolEnvironment.SessionIdentity()
    /// A call is entered before its task exists, since the task may finish before it can be stored.
    private let calls = Mutex<[tenon_id: Task<Void, Never>?]>([:])

    init(of export: PluginExport, link: HostLink) throws {
        self.link = link
        tools = try HostLink.$current.withValue(link) {
            try export.start()
            return export.makeTools().flatMap(ExportedTool.entryPoints)
        }
    }

    func start(_ id: tenon_id, tool name: String, arguments: String) {
        var link = link
        link.call = id
        guard let tool = tools.first(where: { $0.name == name }) else {
            return link.complete(status: TENON_UNSUPPORTED, "There is no such tool.")
        }
        calls.withLock { $0[id] = .some(nil) }
        let task = Task.detached { [link] in
            await self.run(tool, arguments: arguments, link: link)
            self.calls.withLock { $0[id] = nil }
        }
        calls.withLock { if $0[id] != nil { $0[id] = task } }
        // A cancellation can overtake the call that it is for.
        if link.isCancelled { cancel(id) }
    }

    func cancel(_ id: tenon_id) { calls.withLock { $0[id] }??.cancel() }

    private func run(_ tool: ExportedTool, arguments: String, link: HostLink) async {
        let environment = ToolEnvironment(session: identity, turn: 0, request: link.request)
        do {
            let content = GeneratedContent(exactly: try JSON(parsing: arguments))
            let output = try await HostLink.$current.withValue(link) {
                try await ToolEnvironment.$current.withValue(environment) {
                    try await tool.call(content: content, link: link)
                }
            }
            if output.parts.count == 1, case .structure(let structure, _) = output.parts[0] {
                link.complete(status: TENON_OK, format: TENON_FORMAT_JSON, structure.jsonString)
            } else {
                link.complete(status: TENON_OK, output.parts.text)
            }
        } catch is CancellationError {
            link.complete(status: TENON_CANCELLED, "Cancelled.")
        } catch {
            link.complete(status: TENON_TOOL_ERROR, error.messageForModel)
        }
    }
}

extension Error {
    /// The error's own words, without Foundation's boilerplate for errors that have none.
    package var messageForModel: String { (self as? any LocalizedError)?.errorDescription ?? "\(self)" }
}
