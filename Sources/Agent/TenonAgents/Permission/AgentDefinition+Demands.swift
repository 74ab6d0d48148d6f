import Foundation
import TenonMCP
package import TenonPlugins
import TenonSupport

extension AgentDefinition {
    /// What the agent's file asks for that the user must agree to, each as the end of "The agent asks to …".
    ///
    /// Nothing that it names by path is built, loaded or started.
    package func demands(beyond user: Plugin.Options) async throws -> [String] {
        var demands =
            model.endpoint.map { ["send the conversation, and TENON_API_KEY if set, to \($0)"] } ?? []
        // An alias has no slash, and stands for a model that Tenon knows.
        if model.endpoint == nil, let name = model.name, name.contains("/") { demands.append("run the model \(name)") }
        for source in sources where source.place != nil {
            switch source.kind {
            case .plugin(let request):
                demands += try await source.place.blamed { try await request.demands(beyond: user) }
            case .server(let server, let secrets):
                let variables = server.environment.map { "\($0.shellQuoted)=\($1.shellQuoted)" }.sorted()
                let line = (variables + [server.commandLine]).joined(separator: " ")
                let rights = source.sandbox == nil ? "with all of your rights" : "in the sandbox"
                demands.append(
                    server.url.map { "send calls to the MCP server at \($0)" }
                        ?? "run, in \(server.workingDirectory?.path ?? ".") and \(rights): \(line)")
                demands += source.sandbox?.needs.map { "let the server \(server.name) \($0)" } ?? []
                if let lookup = source.selection.lookup {
                    demands.append("call \(lookup) of the server \(server.name) with each message, without asking")
                }
                demands += secrets.map { "let the server \(server.name) see the environment variable \($0)" }
            }
        }
        return demands
    }
}
