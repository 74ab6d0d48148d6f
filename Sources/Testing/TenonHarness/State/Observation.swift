import FoundationEssentials
import TenonJSON
import TenonSupport

/// What can be seen of a plugin's state from outside: its files, and what its reading tools say.
struct Observation: Sendable {
    enum Part: Hashable, Sendable, CustomStringConvertible {
        case file(String)
        case answer(Call)
        case privateFile(String)

        /// A private file may be a cache or a copy for an undo, so it counts only where nothing else shows the state.
        var isPrivate: Bool { if case .privateFile = self { true } else { false } }

        var description: String {
            switch self {
            case .file(let path): "the file \(path.shortened())"
            case .answer(let call): "the output of \(call.tool) \(call.arguments.description.shortened(to: 100))"
            case .privateFile(let path): "\(path.shortened()) in its private folder"
            }
        }
    }

    private static let largestFile: Int = 64 << 20

    private(set) var parts: [Part: [UInt8]] = [:]

    init(filesIn scratch: Scratch) {
        add(scratch.url, as: Part.file)
        add(scratch.data, as: Part.privateFile)
    }

    /// The state before an action. A reader whose output varies by itself, as a clock's does, is left out.
    init(before trial: Trial, asking readers: [Call]) async throws {
        var answers: [Part: [UInt8]] = [:]
        for call in readers {
            let answer = try await Self.answer(to: call, in: trial)
            if try await Self.answer(to: call, in: trial) == answer { answers[.answer(call)] = answer }
        }
        // The files come last, so that the readers' caches are not laid to the action.
        self.init(filesIn: trial.scratch)
        parts.merge(answers) { $1 }
    }

    /// The state now, with the same readers asked.
    func repeated(in trial: Trial) async throws -> Observation {
        var now = Observation(filesIn: trial.scratch)
        for case .answer(let call) in parts.keys {
            now.parts[.answer(call)] = try await Self.answer(to: call, in: trial)
        }
        return now
    }

    /// The same answers with the files as they are now, after the readers have written their caches.
    func withFiles(in scratch: Scratch) -> Observation {
        var now = Observation(filesIn: scratch)
        for case (.answer(let call), let answer) in parts { now.parts[.answer(call)] = answer }
        return now
    }

    func differences(from earlier: Observation) -> [Part] {
        Set(parts.keys).union(earlier.parts.keys).filter { parts[$0] != earlier.parts[$0] }
            .sorted { ($0.isPrivate ? 1 : 0, $0.description) < ($1.isPrivate ? 1 : 0, $1.description) }
    }

    /// A part's content, for a report.
    func quote(_ part: Part) -> String {
        guard let bytes = parts[part] else { return "absent" }
        guard !bytes.contains(0) else { return "\(bytes.count) bytes" }
        return JSON.string(String(decoding: bytes, as: UTF8.self).shortened(to: 120)).text()
    }

    private static func answer(to call: Call, in trial: Trial) async throws -> [UInt8] {
        Array(trial.scratch.relativizing(try await trial.call(call.tool, call.arguments).text).utf8)
    }

    /// Links are not followed, and only plain files are opened.
    private mutating func add(_ folder: URL, as part: (String) -> Part) {
        var waiting = folder.children
        while let url = waiting.popLast() {
            let path = String(url.path.dropFirst(folder.path.count + 1))
            switch (try? FileManager.default.attributesOfItem(atPath: url.path))?[.type] as? FileAttributeType {
            case .typeDirectory?:
                parts[part(path + "/")] = []
                waiting += url.children
            case .typeRegular?: parts[part(path)] = try? File(reading: url).readAll(limit: Self.largestFile)
            default: parts[part(path)] = []
            }
        }
    }
}
