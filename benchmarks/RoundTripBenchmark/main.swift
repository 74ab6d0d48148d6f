// Times a trivial call, from arguments to output, and prints the median in microseconds for each kind of isolation.

import TenonPlugins
import TenonSDK

let calls: Int = 20_000
let isolations: KeyValuePairs<String, Plugin.Isolation> = ["isolated": .sandboxed, "in-process": .inProcess]

func medianTime(of plugin: Plugin) async throws -> Duration {
    var times: [Duration] = []
    for number in 0..<calls {
        let arguments = GeneratedContent(properties: ["a": number, "b": 1])
        let start: ContinuousClock.Instant = .now
        let sum = try await plugin.call("add", arguments: arguments)
        times.append(.now - start)
        precondition(sum == String(number + 1), "add gave \(sum)")
    }
    return times.sorted()[calls / 2]
}

for (name, isolation) in isolations {
    let plugin = try await Plugin(CommandLine.arguments[1], options: Plugin.Options(isolation: isolation))
    print(name, try await Task.detached { try await medianTime(of: plugin) }.value / .microseconds(1))
    await plugin.close()
}
