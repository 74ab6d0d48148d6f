import Synchronization
import TenonSession

/// Collects what happened, in order.
final class Log: Sendable {
    private let storage = Mutex<[String]>([])

    var lines: [String] { storage.withLock { $0 } }

    func add(_ line: String) { storage.withLock { $0.append(line) } }
}

/// Holds tasks until it is opened, whether or not they are cancelled.
actor Gate {
    private var isOpen = false
    private var waiting: [CheckedContinuation<Void, Never>] = []

    func wait() async {
        if !isOpen { await withCheckedContinuation { waiting.append($0) } }
    }

    func open() {
        isOpen = true
        while let next = waiting.popLast() { next.resume() }
    }
}

struct Tide: Tool {
    @Generable struct Arguments { let port: String }

    var name = "tide"
    let description = "The time of high water."
    var changesState = false
    var onlyReads = false
    var action: @Sendable (String) async throws -> String = { "High water at \($0) is at six." }

    func call(arguments: Arguments) async throws -> String { try await action(arguments.port) }
}

struct Boom: Error {}

let oban = #"{"port": "Oban"}"#

extension SessionPropertyValues {
    @SessionPropertyEntry var phase = 0
}

extension Collection<Transcript.Entry> {
    var kinds: [String] { map(\.kindName) }
}

/// A profile whose body is a closure, so that a test can declare it in place.
struct Live<Content: LanguageModelSession.DynamicProfile>: LanguageModelSession.DynamicProfile {
    @SessionProperty(\.phase) var phase
    @LanguageModelSession.DynamicProfileBuilder let content: (Int) -> Content

    var body: some DynamicProfile { content(phase) }
}

typealias Profile = LanguageModelSession.Profile

func session(_ model: some LanguageModel, _ profile: some LanguageModelSession.DynamicProfile) -> LanguageModelSession {
    LanguageModelSession(profile: profile, defaultModel: model)
}

func advancePhase() {
    @SessionProperty(\.phase) var phase
    phase += 1
}
