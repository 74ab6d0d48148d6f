import Foundation
import Synchronization
package import TenonAgents
package import TenonHTTP
import TenonJSON
import TenonMCP
import TenonRemote
package import TenonSession

/// Serves a model, agents and their tools over HTTP. A request can name only what it was started with.
package final class Server: Sendable {
    /// What the operator decides.
    package struct Options: Sendable {
        package var modelName: String
        package var key: String?
        /// The names, beside this machine's own, that a request's `Host` may have.
        package var hostNames: [String] = []
        /// The origins, beside the server's own, whose pages may use it.
        package var origins: [String] = []
        /// How many completions and MCP requests may run or wait at once.
        package var mostRequests: Int = 64
        package var generation = GenerationOptions()
        /// Whether an agent's answer with a figure from nowhere is an error.
        package var isGrounded: Bool = false
        package let pluginLog = PluginLog()
        package var log: @Sendable (String) -> Void = { _ in }

        package init(modelName: String) { self.modelName = modelName }
    }

    /// The name of the first agent, whatever else it is called.
    package static let defaultAgent: String = "agent"

    private static let routes: [String: [String]] = [
        "/": ["GET"], "/health": ["GET", "HEAD"], "/metrics": ["GET"], "/v1/models": ["GET"],
        "/v1/chat/completions": ["POST"],
        "/mcp": ["GET", "POST", "DELETE"], "/workbench": ["GET", "POST"],
    ]

    private let options: Options
    private let model: any LanguageModel
    private let agents: [(name: String, team: Team)]
    private let mcp: MCPEndpoint
    private let workbench: Workbench
    private let metrics = Metrics()
    private let created = Int(Date.now.timeIntervalSince1970)
    private let activity = Mutex<(count: Int, last: ContinuousClock.Instant)>((0, .now))

    /// `teams` must not be empty. Their approver also decides on the calls that MCP clients make.
    package init(model: any LanguageModel, teams: [Team], options: Options) throws {
        self.model = model
        self.options = options
        let others = teams.map { (name: $0.name, team: $0) }.dropFirst(teams[0].name == Self.defaultAgent ? 1 : 0)
        agents = [(Self.defaultAgent, teams[0])] + others
        if let name = (agents.map(\.name) + [options.modelName]).firstDuplicate(by: \.self)?.later {
            throw TenonError(
                .invalidInput, "Two of the server's models are named '\(name)'. Give one agent another name.")
        }
        workbench = Workbench(model: model, agents: agents, options: options)
        mcp = MCPEndpoint {
            await teams[0].refreshPlugins()
            return teams[0].members[0].tools.map { $0.guarded(by: teams[0].observer.approver) }
                + teams.map { AgentTool($0, isGrounded: options.isGrounded) }
        }
    }

    /// How long no model or tool has been asked for.
    package var idleTime: Duration { activity.withLock { $0.count > 0 ? .zero : .now - $0.last } }

    /// Where the workbench opens with the right to approve and undo. A browser sends no fragment on.
    package var workbenchPath: String { workbench.token.map { "/#token=\($0)" } ?? "/" }

    /// Listens until the task is cancelled. `onListening` is told the base URL.
    package func run(on address: IPAddress, port: UInt16, onListening: (String) -> Void) async throws {
        let gatekeeper = Gatekeeper(options: options)
        let handlers = HTTPListener.Handlers { exchange in
            do { try gatekeeper.screen(exchange) } catch { Rejection(error).send(to: exchange) }
        } respond: { exchange in
            do { try await self.route(exchange) } catch { Rejection(error).send(to: exchange) }
        } didEnd: { exchange in
            self.record(exchange)
        }
        let listener = try HTTPListener(address: address, port: port, handlers: handlers)
        onListening("http://\(address):\(listener.port)")
        while (try? await Task.sleep(for: .seconds(60))) != nil { mcp.endIdleSessions() }
        await listener.stop()
    }

    // MARK: Routes

    /// The route that a path belongs to. Some clients are given the base URL without its `/v1`.
    private static func route(of path: String) -> String? {
        [path, "/v1" + path].map { $0.hasPrefix("/v1/models/") ? "/v1/models" : $0 == "/mcp/" ? "/mcp" : $0 }.first {
            routes[$0] != nil
        }
    }

    private func route(_ exchange: Exchange) async throws {
        guard let route = Self.route(of: exchange.path), let methods = Self.routes[route] else {
            throw Rejection(
                404, "unknown_url",
                "There is no such route. There are: \(Self.routes.keys.sorted().joined(separator: ", ")).")
        }
        guard methods.contains(exchange.method) else {
            throw Rejection(405, "method_not_allowed", "\(route) takes \(methods.joined(separator: " or ")).")
        }
        guard let body = exchange.body else { throw Rejection.tooLarge }
        switch route {
        case "/": exchange.send(status: 200, headers: Workbench.headers, body: Workbench.page)
        case "/workbench" where exchange.method == "GET": try await workbench.answer(exchange, body: body)
        case "/workbench": try await admitting { try await workbench.answer(exchange, body: body) }
        case "/health": exchange.send(["status": "ok", "version": .string(tenonVersion)])
        case "/metrics":
            let page = metrics.page(activeRequests: activity.withLock { $0.count })
            exchange.send(status: 200, headers: ["Content-Type": "text/plain; version=0.0.4"], body: page)
        case "/v1/models": try listModels(exchange)
        case "/mcp":
            let request = MCPEndpoint.Request(method: exchange.method, headers: exchange.headers, body: body)
            guard !request.onlyListens else { return await mcp.answer(request, to: exchange) }
            try await admitting { await mcp.answer(request, to: exchange) }
        default: try await admitting { try await complete(body, for: exchange) }
        }
    }

    private func listModels(_ exchange: Exchange) throws {
        func entry(_ name: String) -> JSON {
            ["id": .string(name), "object": "model", "created": JSON(created), "owned_by": "tenon"]
        }
        let names = agents.map(\.name) + [options.modelName]
        guard let wanted = exchange.path.firstMatch(of: /\/models\/(.+)/).map({ String($0.1) }) else {
            return exchange.send(["object": "list", "data": .array(names.map(entry))])
        }
        guard names.contains(wanted) else { throw unknownModel }
        exchange.send(entry(wanted))
    }

    private var unknownModel: Rejection {
        let names = (agents.map(\.name) + [options.modelName]).joined(separator: ", ")
        return Rejection(404, "model_not_found", "There is no such model. There are: \(names).", member: "model")
    }

    private func complete(_ body: [UInt8], for exchange: Exchange) async throws {
        let request: CompletionRequest
        do {
            request = try await offPool { try CompletionRequest(JSON(parsing: body)) }
        } catch let error as JSON.SyntaxError {
            throw Rejection(400, "invalid_json", "The request is not valid JSON: \(error).")
        } catch let error as ChatCompletionsLanguageModel.APIError {
            throw Rejection(400, error.code, error.message, member: error.param)
        }
        let team = agents.first { $0.name == request.model }?.team
        guard team != nil || request.model == options.modelName else { throw unknownModel }
        exchange.remark("model=\(request.model)")
        let writer = CompletionWriter(for: request, to: exchange)
        let usage =
            if let team {
                try await AgentCompletion(request: request, team: team, options: options, metrics: metrics).write(
                    to: writer)
            } else {
                try await ModelCompletion(request: request, model: model, defaults: options.generation).write(
                    to: writer)
            }
        exchange.remark("prompt_tokens=\(usage.input.totalTokenCount) generated_tokens=\(usage.output.totalTokenCount)")
        metrics.record(usage, of: request.model)
        metrics.recordCompletion(seconds: (.now - exchange.start).seconds)
    }

    // MARK: Bookkeeping

    private func admitting(_ work: () async throws -> Void) async throws {
        try activity.withLock { activity in
            guard activity.count < options.mostRequests else {
                throw Rejection(
                    429, "rate_limit_exceeded", "The server already has \(activity.count) requests. Try again shortly.")
            }
            activity.count += 1
        }
        defer { activity.withLock { $0 = ($0.count - 1, .now) } }
        try await work()
    }

    /// A client that left before any answer has the status 499, as in nginx's logs.
    private func record(_ exchange: Exchange) {
        let route = Self.route(of: exchange.path) ?? "other"
        let status = exchange.status ?? 499
        metrics.recordRequest(route: route, status: status)
        let facts = [
            Date.now.formatted(.iso8601), exchange.method.excerpt(10), route, "\(status)",
            "\((.now - exchange.start).seconds.fixed(3))s",
        ]
        options.log((facts + exchange.remarks).joined(separator: " "))
    }
}

extension Exchange {
    fileprivate func send(_ json: JSON) {
        send(status: 200, headers: ["Content-Type": "application/json"], body: json.text())
    }
}
