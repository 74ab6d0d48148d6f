import TenonJSON
import TenonSDK

/// A program that a command manifest turns into a plugin. Like any other, it has the host run the program.
struct WrappedCommand: PluginCode {
    let declaration: CommandManifest

    var manifest: String { declaration.manifest.text() }

    func open(session: UInt64, settings: String) throws -> any PluginInstance {
        Instance(tools: declaration.tools, settings: try JSON(parsing: settings))
    }

    private struct Instance: PluginInstance {
        let tools: [String: CommandTool]
        let settings: JSON

        func call(_ id: UInt64, tool name: String, arguments: String) {
            guard let runner = Runner.owning(id) else { return }
            guard let tool = tools[name] else { return runner.complete(id, .failure("There is no such tool.")) }
            do {
                let request = try tool.request(for: JSON(parsing: arguments), settings: settings)
                runner.request(for: id, method: HostServices.Method.runProgram.rawValue, json: request.text()) {
                    reply in
                    runner.complete(
                        id, reply.succeeded ? tool.completion(for: (try? JSON(parsing: reply.body)) ?? .null) : reply)
                }
            } catch {
                runner.complete(id, .failure("\(error)"))
            }
        }

        /// The host stops the program, which ends the request.
        func cancel(_ id: UInt64) {}
        func close() {}
    }
}
