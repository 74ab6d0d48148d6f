// Uses all that the Swift SDK offers, and the runtime features that two copies of the SDK in one process could confuse.

import Foundation
import Synchronization
import TenonSDK

struct Berth: Codable, Equatable {
    var port: String
    var depth: Int
}

@Generable
struct Tide: Equatable {
    var port: String
    var heights: [Int]
}

@Generable
struct Nothing {}

extension SessionPropertyValues {
    @SessionPropertyEntry var visits: Int = 0
    @SessionPropertyEntry var berth: Berth = Berth(port: "nowhere", depth: 0)
}

let module: String = String(#fileID.prefix { $0 != "/" })

struct Runtime: Tool {
    @TaskLocal static var port: String = "unset"

    let name: String = "runtime"
    let description: String = "Casts, encodes and reads task-locals."

    func call(arguments: Tide) async throws -> Tide {
        let erased: [Any] = [arguments, [arguments], Optional(arguments) as Any, arguments.port, ToolFailure("no")]
        let berth = Berth(port: arguments.port, depth: 4)
        let inherited: [String?] = await Self.$port.withValue(arguments.port) {
            await Task { [Self.port, PluginHost.setting("module")] }.value
        }
        let checks: KeyValuePairs<String, Bool> = [
            "concrete cast": erased[0] as? Tide == arguments && erased[1] as? [Tide] == [arguments],
            "protocol cast": erased.dropLast().allSatisfy { $0 is any ConvertibleToGeneratedContent },
            "witness": try (erased[1] as? any Generable).map { try [Tide]($0.generatedContent) } == [arguments],
            "error cast": erased[4] as? any Error as? ToolFailure == ToolFailure("no"),
            "own Codable": try JSONDecoder().decode(Berth.self, from: JSONEncoder().encode(berth)) == berth,
            "SDK Codable": try !JSONEncoder().encode(Tide.generationSchema).isEmpty,
            "task-locals": inherited == [arguments.port, module],
        ]
        if let failed = checks.first(where: { !$0.value }) { throw ToolFailure("\(failed.key) failed in \(module)") }
        return arguments
    }
}

struct Visit: Tool {
    @SessionProperty(\.visits) var visits: Int
    @SessionProperty(\.berth) var berth: Berth

    let name: String = "visit"
    let description: String = "Changes two session properties."

    func call(arguments: Nothing) -> String {
        visits += 1
        berth.depth += 1
        return "\(visits) at \(berth.port)"
    }
}

struct Ask: Tool {
    let name: String = "ask"
    let description: String = "Consults a child session."

    func call(arguments: Nothing) async throws -> String {
        try await PluginHost.ask("Tide?", instructions: "Be brief.")
    }
}

struct Embed: Tool {
    @Generable
    struct Arguments { var text: String }

    let name: String = "embed"
    let description: String = "Embeds its argument and a second text."

    func call(arguments: Arguments) async throws -> String {
        let result = try await PluginHost.embed([arguments.text, "ab"])
        return ([result.model] + result.vectors.joined().map(\.description)).joined(separator: " ")
    }
}

struct Sleep: Tool {
    let name: String = "sleep"
    let description: String = "Waits to be cancelled."

    func call(arguments: Nothing) async throws -> String {
        defer { PluginHost.log("Woken.") }
        PluginHost.progress(0.25, "Asleep.")
        try await Task.sleep(for: .seconds(600))
        return "Slept."
    }
}

final class Meet: Tool {
    let name: String = "meet"
    let description: String = "Returns once two calls of this session are running."
    private let arrivals = Atomic<Int>(0)

    func call(arguments: Nothing) async throws -> String {
        arrivals.add(1, ordering: .relaxed)
        while arrivals.load(ordering: .relaxed) < 2 { try await Task.sleep(for: .milliseconds(1)) }
        return "Met."
    }
}

struct Trap: Tool {
    let name: String = "trap"
    let description: String = "Indexes past the end of an array."

    func call(arguments: Tide) -> String { String(arguments.heights[9]) }
}

#exportPlugin(
    "probe", settings: [PluginSetting("module", description: "The module's name.", default: module)],
    concurrent: true,
    tools: [Runtime(), Visit(), Ask(), Embed(), Sleep(), Meet(), Trap()])
