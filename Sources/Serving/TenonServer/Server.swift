import Foundation
package import TenonAgents
package import TenonHTTP
import TenonJSON
package import TenonLocal
import TenonMCP
import TenonRemote
package import TenonSession

/// Serves a model, agents and their tools over HTTP. A request can name only what it was started with.
package final class Server: Sendable {
    /// What the operator decides.
    package struct Options: Sendable {
        package var modelName: String
        package var address: IPAddress
        /// What clients must show. An address that other machines can reach needs one.
        package var key: String?
        /// The names, beside this machine's own, that a request's `Host` may have.
        package var hostNames: [String] = []
        /// The origins, beside the server's own, whose pages may use it.
        package var origins: [String] = []
        /// How many requests with a body may be read, run or wait at once.
        package var mostRequests: Int = 64
        /// How long the server may be idle before it frees its models' memory, or `nil` if it never does.
        package var unloadDelay: Duration? = .seconds(1800)
        package var embeddingModel = LocalEmbeddingModel()
        package var generation = GenerationOptions()
        /// Whether an agent's answer with a figure from nowhere is an error.
        package var isGrounded: Bool = false
        package let pluginLog = PluginLog()
        package var log: @Sendable (String) -> Void = { _ in }

        package init(modelName: String, address: IPAddress) {
            self.modelName = modelName
            self.address = address
        }
    }

    /// The environment variable from which the command takes the key.
    package static let keyVariable: String = "TENON_SERVER_KEY"

    /// The name of the first agent, whatever else it is called.
    package static let defaultAgent: String = "agent"

    private static let widestBatch: Int = 8
    private static let routes: [String: [String]] = [
        "/": ["GET"], "/health": ["GET", "HEAD"], "/metrics": ["GET"], "/v1/models": ["GET"],
        "/v1/chat/completions": ["POST"], "/v1/completions": ["POST"], "/v1/embeddings": ["POST"],
        "/v1/responses": ["POST"], "/v1/responses/ID": ["GET", "DELETE"],
        "/mcp": ["GET", "POST", "DELETE"], "/workbench": ["GET", "POST"],
    ]

    private let options: Options
    private let model: any LanguageModel
    private let agents: [(name: String, team: Team)]
    private let mcp: MCPEndpoint
    private let workbench: Workbench
    private let metrics = Metrics()
    private let created = Int(Date.now.timeIntervalSince1970)
    private let admissions: Admissions
    private let responses = ResponseStore()

    /// `teams` must not be empty. Their approver also decides on the calls that MCP clients make.
    package init(model: any LanguageModel, teams: [Team], options: Options) throws {
        guard options.address.isLoopback || options.key != nil else {
            throw TenonError(
                .usage,
                "Other machines could reach \(options.address), so clients must show a key. Set \(Self.keyVariable).")
        }
        self.model = model
        admissions = Admissions(limit: options.mostRequests)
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
        } willInstruct: {
            await teams[0].refreshForConversation()
        }
    }

    /// Where the workbench opens with the right to approve and undo. A browser sends no fragment on.
    package var workbenchPath: String { workbench.token.map { "/#token=\($0)" } ?? "/" }

    /// Listens until the task is cancelled. `onListening` is told the base URL.
    package func run(port: UInt16, onListening: (String) -> Void) async throws {
        let handlers = HTTPListener.Handlers { exchange in
            do { try self.screen(exchange) } catch { Rejection(error).send(to: exchange) }
        } respond: { exchange in
            do { try await self.route(exchange) } catch { Rejection(error).send(to: exchange) }
        } didEnd: { exchange in
            self.record(exchange)
        }
        let listener = try HTTPListener(address: options.address, port: port, handlers: handlers)
        onListening("http://\(options.address):\(listener.port)")
        while (try? await Task.sleep(for: min(options.unloadDelay ?? .seconds(10), .seconds(10)))) != nil {
            mcp.endIdleSessions()
            if let delay = options.unloadDelay, admissions.idleTime >= delay { await unloadModels() }
        }
        await listener.stop()
    }

    private func unloadModels() async {
        for case let local as LocalLanguageModel in [model] + agents.flatMap(\.team.members).map(\.model) {
            local.unload()
        }
        await options.embeddingModel.unload()
    }

    // MARK: Routes

    /// The route that a path belongs to. Some clients are given the base URL without its `/v1`.
    private static func route(of path: String) -> String? {
        let path = path.count > 1 && path.hasSuffix("/") ? String(path.dropLast()) : path
        return [path, "/v1" + path].map {
            $0.hasPrefix("/v1/models/") ? "/v1/models" : $0.hasPrefix("/v1/responses/") ? "/v1/responses/ID" : $0
        }
        .first { routes[$0] != nil }
    }

    /// Decides from its headers alone whether a request is served. Only one that has a place gets memory for a body.
    private func screen(_ exchange: Exchange) throws {
        try Gatekeeper(options: options).screen(exchange)
        guard exchange.status == nil else { return }
        guard let route = Self.route(of: exchange.path), let methods = Self.routes[route] else {
            throw Rejection(
                404, "unknown_url",
                "There is no such route. There are: \(Self.routes.keys.sorted().joined(separator: ", ")).")
        }
        guard methods.contains(exchange.method) else {
            throw Rejection(405, "method_not_allowed", "\(route) takes \(methods.joined(separator: " or ")).")
        }
        if exchange.method == "POST" { exchange.admit(to: try admissions.admit()) }
    }

    private func route(_ exchange: Exchange) async throws {
        let route = Self.route(of: exchange.path) ?? ""
        let body = exchange.method == "POST" ? try exchange.takeBody() : []
        switch route {
        case "/": exchange.send(status: 200, headers: Workbench.headers, body: Workbench.page)
        case "/workbench": try await workbench.answer(exchange, body: body)
        case "/health": exchange.send(["status": "ok", "version": .string(tenonVersion)])
        case "/metrics":
            let page = metrics.page(activeRequests: admissions.count)
            exchange.send(status: 200, headers: ["Content-Type": "text/plain; version=0.0.4"], body: page)
        case "/v1/models": try listModels(exchange)
        case "/mcp": await serveMCP(body, for: exchange)
        case "/v1/embeddings": try await embed(read(body) { try EmbeddingRequest($0) }, for: exchange)
        case "/v1/completions": try await complete(read(body) { try CompletionRequest(text: $0) }, for: exchange)
        case "/v1/responses":
            let request = try await read(body) { try CompletionRequest(response: $0, store: self.responses) }
            try await complete(request, for: exchange)
        case "/v1/responses/ID": try recall(exchange)
        default: try await complete(read(body) { try CompletionRequest(chat: $0) }, for: exchange)
        }
    }

    private func serveMCP(_ body: [UInt8], for exchange: Exchange) async {
        var request = MCPEndpoint.Request(method: exchange.method, headers: exchange.headers, body: body)
        if request.onlyListens { exchange.leavePlace() }
        // A batch runs side by side as far as there are places for it.
        let places = (1..<Self.widestBatch).prefix(max(request.messageCount - 1, 0)).compactMap { _ in
            try? admissions.admit()
        }
        defer { withExtendedLifetime(places) {} }
        request.width += places.count
        await PromptOwner.$current.withValue(exchange.peer) { await mcp.answer(request, to: exchange) }
    }

    private func read<Request: Sendable>(_ body: [UInt8], as make: @escaping @Sendable (JSON) throws -> Request)
        async throws -> Request
    {
        try await offPool { try Rejection.ofClient { try make(JSON(parsingClientText: body)) } }
    }

    private func listModels(_ exchange: Exchange) throws {
        // Clients know the size of the context by OpenRouter's name for it, or by vLLM's.
        func entry(_ name: String, model: (any LanguageModel)?) -> JSON {
            let size = (model as? LocalLanguageModel).map { JSON($0.contextSize) }
            return [
                "id": .string(name), "object": "model", "created": JSON(created), "owned_by": "tenon",
                "context_length": size, "max_model_len": size,
            ]
        }
        let entries =
            agents.map { entry($0.name, model: $0.team.members[0].model) } + [entry(options.modelName, model: model)]
            + (options.embeddingModel.isDownloaded ? [entry(options.embeddingModel.name, model: nil)] : [])
        guard let wanted = exchange.path.firstMatch(of: /\/models\/(.+)/).map({ String($0.1) }) else {
            return exchange.send(["object": "list", "data": .array(entries)])
        }
        guard let entry = entries.first(where: { $0["id"]?.string == wanted }) else { throw unknownModel }
        exchange.send(entry)
    }

    private var unknownModel: Rejection {
        let names = (agents.map(\.name) + [options.modelName]).joined(separator: ", ")
        return Rejection(404, "model_not_found", "There is no such model. There are: \(names).", member: "model")
    }

    private func complete(_ request: CompletionRequest, for exchange: Exchange) async throws {
        let team = agents.first { $0.name == request.model }?.team
        guard team != nil || request.model == options.modelName else { throw unknownModel }
        exchange.remark("model=\(request.model)")
        let unusedCount = request.unusedTools.count + (team == nil ? 0 : request.tools.count)
        if unusedCount > 0 { exchange.remark("unused_tools=\(unusedCount)") }
        let writer = CompletionWriter(for: request, to: exchange)
        let owner = SHA256.hexDigest(of: "\([exchange.peer, request.user, request.cacheKey])".utf8)
        do {
            let usage = try await PromptOwner.$current.withValue(owner) {
                guard let team else {
                    return try await ModelCompletion(request: request, model: model, defaults: options.generation)
                        .write(to: writer)
                }
                return try await AgentCompletion(request: request, team: team, options: options, metrics: metrics)
                    .write(to: writer)
            }
            record(request.disclosed(usage), of: request.model, in: exchange)
        } catch {
            Rejection(error).send(to: exchange, through: writer)
        }
    }

    private func embed(_ request: EmbeddingRequest, for exchange: Exchange) async throws {
        guard case let name = options.embeddingModel.name, request.model == name else {
            throw Rejection(
                404, "model_not_found", "The model for embeddings is '\(options.embeddingModel.name)'.", member: "model"
            )
        }
        exchange.remark("model=\(name)")
        let embedder = Embedder(model: options.embeddingModel, speller: model as? LocalLanguageModel)
        let (reply, count) = try await embedder.reply(to: request)
        exchange.send(reply)
        record(.init(input: .init(totalTokenCount: count), output: .init(totalTokenCount: 0)), of: name, in: exchange)
    }

    /// Gives a stored response again, or deletes it.
    private func recall(_ exchange: Exchange) throws {
        let id = String(exchange.path.split(separator: "/").last ?? "")
        if exchange.method == "DELETE", responses.remove(id: id) {
            return exchange.send(["id": .string(id), "object": "response", "deleted": true])
        }
        guard let response = responses.response(id: id) else {
            throw Rejection(404, "response_not_found", "No response with this id is stored.")
        }
        exchange.send(status: 200, headers: ["Content-Type": "application/json"], body: response)
    }

    // MARK: Bookkeeping

    private func record(_ usage: LanguageModelSession.Usage, of model: String, in exchange: Exchange) {
        exchange.remark("prompt_tokens=\(usage.input.totalTokenCount) generated_tokens=\(usage.output.totalTokenCount)")
        metrics.record(usage, of: model)
        metrics.recordCompletion(seconds: (.now - exchange.start).seconds)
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
