import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSDK
import TenonSupport
import Testing

@Suite(.timeLimit(.minutes(10))) struct EnduranceTests {
    /// Runs in a process of its own, where no other test moves the memory or the descriptors.
    @Test func everyCallGetsOneResultWhileWorkersAreKilled() async {
        let result = await #expect(processExitsWith: .success, observing: [\.standardOutputContent]) {
            try Footprint.returnLargeBlocks()
            let plugin = try await load(library("unruly"))
            _ = try await Self.callWhileKilling(plugin, callsPerTask: 125)
            let before = try await Footprint(after: plugin)
            let (answered, interrupted) = try await Self.callWhileKilling(plugin, callsPerTask: 625)
            let after = try await Footprint(after: plugin)
            print("\(answered) answered, \(interrupted) interrupted; \(before), then \(after)")
            #expect(answered + interrupted == 10_000)
            #expect(answered > 9000 && interrupted > 10)
            #expect(after.descriptors == before.descriptors)
            #expect(after.kilobytes - before.kilobytes < 2048)
        }
        print(String(decoding: result?.standardOutputContent ?? [], as: UTF8.self))
    }

    private static func callWhileKilling(_ plugin: Plugin, callsPerTask: Int) async throws -> (Int, Int) {
        try await withThrowingTaskGroup(of: (Int, Int).self) { group in
            for task in 0..<16 {
                group.addTask {
                    var random = SeededGenerator(seed: UInt64(task))
                    var answered = 0
                    var interrupted = 0
                    for call in 0..<callsPerTask {
                        // The other tasks have calls under way, so this lands anywhere in one of theirs.
                        if Int.random(in: 0..<100, using: &random) == 0 {
                            for worker in plugin.workerIDs { kill(worker, SIGKILL) }
                        }
                        do {
                            let output = try await plugin.output("echo", ["text": "\(task).\(call)"])
                            #expect(output.split(separator: "\n").last == "\(task).\(call)")
                            answered += 1
                        } catch let failure as ToolFailure {
                            #expect(failure.message.contains("killed by signal 9"))
                            interrupted += 1
                        }
                    }
                    return (answered, interrupted)
                }
            }
            return try await group.reduce((0, 0)) { ($0.0 + $1.0, $0.1 + $1.1) }
        }
    }
}

private struct Footprint: CustomStringConvertible {
    let descriptors: Int
    let kilobytes: Int

    init(after plugin: Plugin) async throws {
        await plugin.close()
        // The thread that reaped the last worker lets go of its sockets a moment later.
        _ = try await eventually { Self.openFiles.allSatisfy { !$0.hasPrefix("socket:") } }
        descriptors = Self.openFiles.count
        let status = try TextFile(URL(filePath: "/proc/self/status")).text
        kilobytes = try #require(status.firstMatch(of: /RssAnon:\s*(\d+)/).flatMap { Int($0.1) })
    }

    var description: String { "\(descriptors) descriptors and \(kilobytes) kB" }

    /// Makes glibc give large blocks back when they are freed. By default it keeps a megabyte for each thread that has
    /// needed one, so the footprint would depend on scheduling.
    static func returnLargeBlocks() throws {
        typealias SetOption = @convention(c) (Int32, Int32) -> Int32
        let mallopt = unsafeBitCast(try #require(dlsym(nil, "mallopt")), to: SetOption.self)
        let mmapThreshold: Int32 = -3
        try #require(mallopt(mmapThreshold, 128 << 10) == 1)
    }

    private static var openFiles: [String] {
        URL(filePath: "/proc/self/fd").children.filter { Int($0.lastPathComponent) ?? 0 > STDERR_FILENO }
            .compactMap { try? FileManager.default.destinationOfSymbolicLink(atPath: $0.path) }
    }
}
