import Synchronization
import TenonJSON
import TenonPlugins
import TenonSession

/// What each of the protocol's methods means for a list of tools.
struct ToolService: Sendable {
    struct Request: Sendable {
        let id: JSON
        let method: String
        let parameters: JSON
        let followsHandshake: Bool
        /// Sends a notification, unless the request is over.
        let notify: @Sendable (RPCMessage) -> Void
    }

    private static let pageSize: Int = 100
    private static let capabilities: JSON = ["tools": ["listChanged": true]]
    private static let watchInterval: Duration = .seconds(1)

    let tools: @Sendable () async -> [any Tool]
    /// Brings what the tools' instructions say up to date, before a client is sent them.
    var willInstruct: @Sendable () async -> Void = {}

    func outcome(of request: Request) async -> Result<JSON, RPCError> {
        do {
            let isStateless = try Self.isStateless(request)
            var result = try await result(of: request, isStateless: isStateless)
            guard isStateless else { return .success(.object(result)) }
            result["resultType"] = "complete"
            result["_meta"] = [MetaKey.serverInfo: Revision.implementation]
            // A plugin may be rebuilt at any moment, so nothing stays fresh.
            if request.method != "tools/call" { (result["ttlMs"], result["cacheScope"]) = (0, "private") }
            return .success(.object(result))
        } catch {
            return .failure(error)
        }
    }

    /// Calls `onChange` whenever the tools' definitions differ from before, until the task is cancelled.
    func watch(onChange: () -> Void) async {
        var known = await tools().map(Self.definition)
        while (try? await Task.sleep(for: Self.watchInterval)) != nil {
            let current = await tools().map(Self.definition)
            if exchange(&known, with: current) != current { onChange() }
        }
    }

    private static func isStateless(_ request: Request) throws(RPCError) -> Bool {
        let meta: JSON? = request.parameters["_meta"]
        guard request.method != "initialize", let version = meta?[MetaKey.version] else {
            if request.followsHandshake || request.method == "ping" { return false }
            throw RPCError(
                code: RPCError.invalidParameters, "Give \(MetaKey.version) in _meta, or send initialize first.")
        }
        guard version.string == Revision.stateless else {
            throw RPCError(
                code: RPCError.unsupportedVersion, "Unsupported protocol version",
                data: ["supported": .array(Revision.all.map(JSON.string)), "requested": version])
        }
        guard meta?[MetaKey.clientCapabilities]?.object != nil else {
            throw RPCError(code: RPCError.invalidParameters, "Give \(MetaKey.clientCapabilities) in _meta.")
        }
        return true
    }

    private func result(of request: Request, isStateless: Bool) async throws(RPCError) -> JSON.Object {
        switch (request.method, isStateless) {
        case ("server/discover", true):
            return await introduction(["supportedVersions": .array(Revision.all.map(JSON.string))])
        case ("initialize", false):
            let version =
                Revision.handshaking.first { $0 == request.parameters["protocolVersion"]?.string }
                ?? Revision.handshaking[0]
            return await introduction(["protocolVersion": .string(version), "serverInfo": Revision.implementation])
        case ("ping", false): return [:]
        case ("tools/list", _): return try await page(at: request.parameters["cursor"] ?? .null)
        case ("subscriptions/listen", true):
            await listen(for: request)
            return [:]
        case ("tools/call", _): return try await call(request)
        default: throw RPCError(code: RPCError.methodNotFound, "There is no method \(request.method).")
        }
    }

    /// Adds what the server can do, and what its plugins want a model to know.
    private func introduction(_ members: JSON.Object) async -> JSON.Object {
        await willInstruct()
        let advice = String(advice: await tools().map { Transcript.ToolDefinition(tool: $0).advice })
        var members = members
        members["capabilities"] = Self.capabilities
        members["instructions"] = advice.isEmpty ? nil : .string(advice)
        return members
    }

    private func listen(for request: Request) async {
        let isWanted = request.parameters["notifications"]?["toolsListChanged"] == true
        let meta: JSON = [MetaKey.subscription: request.id]
        request.notify(
            .notification(
                method: "notifications/subscriptions/acknowledged",
                parameters: ["notifications": isWanted ? ["toolsListChanged": true] : [:], "_meta": meta]))
        await watch { if isWanted { request.notify(.toolsChanged(parameters: ["_meta": meta])) } }
    }

    private static func definition(of tool: any Tool) -> JSON {
        [
            "name": .string(tool.name), "description": .string(tool.description),
            "inputSchema": tool.parameters.json.asObjectSchema,
            "annotations": ["readOnlyHint": tool.effect == .unknown ? nil : .bool(tool.effect == .reads)],
        ]
    }

    private func page(at cursor: JSON) async throws(RPCError) -> JSON.Object {
        let all: [any Tool] = await tools()
        guard let start = cursor == .null ? 0 : all.firstIndex(where: { $0.name == cursor.string }) else {
            throw RPCError(code: RPCError.invalidParameters, "The cursor is not valid. List the tools from the start.")
        }
        let definitions = all[start...].prefix(Self.pageSize).map(Self.definition)
        var page: JSON.Object = ["tools": .array(definitions)]
        page["nextCursor"] = all.dropFirst(start + Self.pageSize).first.map { .string($0.name) }
        return page
    }

    /// Bad arguments and failures are results, not errors of the protocol, so that the client's model can try again.
    private func call(_ request: Request) async throws(RPCError) -> JSON.Object {
        let all: [any Tool] = await tools()
        let name = request.parameters["name"]?.string ?? ""
        guard let tool = all.first(where: { $0.name == name }) else {
            throw RPCError(
                code: RPCError.invalidParameters,
                "There is no tool named '\(name)'.\(name.suggestion(from: all.map(\.name)))")
        }
        let arguments: JSON = request.parameters["arguments"].flatMap { $0 == .null ? nil : $0 } ?? [:]
        guard arguments.object != nil else {
            throw RPCError(code: RPCError.invalidParameters, "The arguments must be an object.")
        }
        do {
            let output = try await ProgressObserver.$current.withValue(Self.progressRelay(for: request)) {
                try await tool.call(content: GeneratedContent(exactly: arguments))
            }
            let images = output.parts.compactMap(\.embeddedImage).map { type, data -> JSON in
                ["type": "image", "mimeType": .string(type), "data": .string(data)]
            }
            return [
                "content": .array([["type": "text", "text": .string(output.parts.text)]] + images), "isError": false,
            ]
        } catch {
            let text =
                error is CancellationError ? "The call was cancelled. \(ToolFailure.unknownOutcome)" : error.message
            return ["content": [["type": "text", "text": .string(text)]], "isError": true]
        }
    }

    /// The protocol wants progress to rise with each report: by percent where the plugin knows, and else by one.
    private static func progressRelay(for request: Request) -> ProgressObserver? {
        guard let token = request.parameters["_meta"]?[MetaKey.progressToken] else { return nil }
        let reported = Mutex<Double>(-1)
        return ProgressObserver { event in
            reported.withLock { last in
                let progress = event.fraction.map { $0 * 100 } ?? last + 1
                guard progress > last else { return }
                last = progress
                let report: JSON = [
                    MetaKey.progressToken: token, "progress": JSON(progress), "total": event.fraction.map { _ in 100 },
                    "message": .string(event.message),
                ]
                request.notify(.notification(method: "notifications/progress", parameters: report))
            }
        }
    }
}
