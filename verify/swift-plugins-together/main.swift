// A host with its own copy of the SDK, and types of the same names as those of the plugins that it loads in process.

import Foundation
import TenonPlugins
import TenonSDK

@Generable
struct Tide: Codable, Equatable {
    var port: String
    var heights: [Int]
}

enum Voyage {
    @TaskLocal static var port: String = "unset"
}

func check(_ plugin: Plugin) async throws {
    let tide = Tide(port: "Oban", heights: [4, 1])
    try await Voyage.$port.withValue("Wick") {
        let output = try await plugin.call("runtime", arguments: tide.generatedContent)
        let decoded: Any = [try JSONDecoder().decode(Tide.self, from: Data(output.utf8))]
        guard let erased = decoded as? any Generable else { fatalError("The host's cast failed.") }
        let tides = try [Tide](erased.generatedContent)
        precondition(tides == [tide] && Voyage.port == "Wick")
    }
    do {
        _ = try await plugin.call("ask", arguments: GeneratedContent(json: "{}"))
        fatalError("There is no model to ask.")
    } catch let failure as ToolFailure {
        precondition(failure.message.contains("needs a model"))
    }
    let first = try await plugin.call("visit", arguments: GeneratedContent(json: "{}"))
    let second = try await plugin.call("visit", arguments: GeneratedContent(json: "{}"))
    precondition(first != second, "A session property was not kept.")
}

// The runtime caches what it looks up, so each plugin is checked both before and after the next one arrives.
var plugins: [Plugin] = []
for path in CommandLine.arguments.dropFirst() {
    plugins.append(try await Plugin(path, options: Plugin.Options(isolation: .inProcess)))
    for plugin in plugins.reversed() { try await check(plugin) }
}
