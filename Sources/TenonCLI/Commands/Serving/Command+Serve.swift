import Foundation
import Tenon
import TenonAgents
import TenonHTTP
import TenonServer

extension Command {
    static let serve = Command(
        name: "serve", summary: "Serve the model, agents and plugins to OpenAI and MCP clients.",
        flags: ServeFlags.all + AgentFlags.all.map { $0.name == AgentFlags.agents.name ? AgentFlags.agents : $0 } + [
            TurnReport.grounded
        ],
        notes: """
            Clients must send the key in \(Server.keyVariable), if that is set. An address other than loopback needs one.
            Example: tenon serve --plugin calculator --port 8080
            """
    ) { arguments in
        let port = try arguments.number(ServeFlags.port, in: 0...UInt16.max) ?? 8080
        let model = try ModelFlags(arguments).model()
        let options = try ServeFlags.options(arguments, model: model)
        let teams = try await AgentFlags.teams(
            arguments, approval: UserApproval(unattended: arguments), onEvent: options.pluginLog.record)
        let server = try Server(model: model, teams: teams, options: options)

        // A server that is only wanted for its plugins must not start with a download.
        if let local = model as? LocalLanguageModel, local.isDownloaded || arguments.has(.model) {
            // As a client would, so that the model is started for sharing.
            try await PromptOwner.$current.withValue("") { try await local.load() }
        }
        try await server.run(port: port) { url in
            Console.print(url)
            Console.note("OpenAI clients: \(url)/v1   MCP clients: \(url)/mcp", style: .dim)
            Console.note("Workbench: \(url)\(server.workbenchPath)")
        }
        for team in teams { await team.close() }
        return .done
    }
}

private enum ServeFlags {
    static let all: [Flag] = [host, port, serverName, origin, requests, unload]

    static let port = Flag("port", "The port to listen on, or 0 for any that is free (default: 8080).", value: "N")
    private static let unload = Flag(
        "unload-after", "Free an idle model's memory, or never if 0 (default: 1800).", value: "SECONDS")
    private static let host = Flag("host", "The address to listen on (default: 127.0.0.1).", value: "ADDRESS")
    private static let serverName = Flag(
        "server-name", "A name by which clients reach the server.", value: "NAME", isRepeatable: true)
    private static let origin = Flag(
        "allow-origin", "Let the pages of a site use the server.", value: "URL", isRepeatable: true)
    private static let requests = Flag(
        "max-requests", "How many may run or wait before the rest get 429 (default: 64).", value: "N")

    static func options(_ arguments: Arguments, model: any LanguageModel) throws -> Server.Options {
        var options = Server.Options(
            modelName: (model as? ChatCompletionsLanguageModel)?.name ?? "\(model)", address: try address(arguments))
        options.key = ProcessInfo.processInfo.environment[Server.keyVariable].flatMap { $0.isEmpty ? nil : $0 }
        options.hostNames = arguments.strings(serverName).map { $0.lowercased() }
        options.origins = try arguments.strings(origin).map { text in
            guard let url = URL(endpoint: text) else {
                throw TenonError(.usage, "--allow-origin takes an address such as https://chat.example.")
            }
            return url.origin.lowercased()
        }
        options.mostRequests = try arguments.number(requests, in: 1...256) ?? options.mostRequests
        if let seconds = try arguments.number(unload, in: 0...1e9) {
            options.unloadDelay = seconds > 0 ? .seconds(seconds) : nil
        }
        options.embeddingModel = LocalEmbeddingModel(threads: try arguments.number(.threads, in: 1...1024))
        var agent = AgentDefinition()
        try GenerationFlags(arguments).apply(to: &agent, isFirst: true)
        options.generation = agent.options
        options.isGrounded = arguments.has(TurnReport.grounded)
        options.log = { Console.note($0) }
        return options
    }

    private static func address(_ arguments: Arguments) throws -> IPAddress {
        let name = arguments.string(host) ?? "127.0.0.1"
        guard let address = name == "localhost" ? IPAddress("127.0.0.1") : IPAddress(name) else {
            throw TenonError(
                .usage, "--host takes an address of this machine, such as 127.0.0.1 or 0.0.0.0, not '\(name)'.")
        }
        return address
    }
}
