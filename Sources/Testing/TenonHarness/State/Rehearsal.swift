import TenonJSON
import TenonPlugins
import TenonSchema

/// A tool's name, with arguments that it accepts.
struct Call: Hashable, Sendable {
    let tool: String
    let arguments: JSON
}

/// What it takes to watch one tool at work: calls of it, states to make them in, and tools that show the state.
struct Rehearsal: Sendable {
    /// A slower reader is not asked, since readers are asked often.
    private static let slowestReader: Duration = .milliseconds(500)

    /// Those that succeed on an empty state come first.
    let inputs: [JSON]
    /// Calls that set up a state, the first list being empty. A tool that deletes needs something to delete.
    let scenes: [[Call]]
    /// How long its slowest call takes.
    let duration: Duration
    private let readers: [(tool: Manifest.Entry, inputs: [JSON])]

    init(_ tool: Manifest.Entry, of subject: Subject) async throws {
        let survey = try await subject.survey(of: tool)
        duration = try survey.probes.map(\.duration).max() ?? .zero
        let failing = survey.completed.filter { !$0.reply.succeeded }
        inputs = (survey.completed.filter(\.reply.succeeded).prefix(4) + failing.prefix(3)).map(\.arguments)

        var readers: [(Manifest.Entry, [JSON])] = []
        var changes: [Call] = []
        for other in subject.manifest.tools where other.name != tool.name {
            guard let survey = try? await subject.survey(of: other), let probes = try? survey.probes else { continue }
            if other.changesState || survey.hasWritten {
                changes += probes.prefix(1).filter(\.reply.succeeded).map {
                    Call(tool: other.name, arguments: $0.arguments)
                }
            } else if probes.allSatisfy({ $0.duration < Self.slowestReader }) {
                readers.append((other, probes.prefix(2).map(\.arguments)))
            }
        }
        try Task.checkCancellation()
        self.readers = readers
        let written = subject.caseFiles.lazy.compactMap { $0.calls(leadingTo: tool.name, of: subject.manifest) }.first
        scenes = [[]] + [written.flatMap { $0.isEmpty ? nil : $0 } ?? changes].filter { !$0.isEmpty }
    }

    /// Calls that show the state. A reader is also asked about what `inputs` name, as `read_file` is about a `path`.
    func questions(about inputs: [JSON]) -> [Call] {
        var seen: Set<Call> = []
        return readers.flatMap { reader, own in
            let names = reader.parameters.json["properties"]?.object?.keys ?? []
            let borrowed = inputs.map { input in
                JSON.object(JSON.Object(names.compactMap { name in input[name].map { (name, $0) } }))
            }
            return (own + borrowed.filter(reader.accepts)).map { Call(tool: reader.name, arguments: $0) }
        }
        .filter { seen.insert($0).inserted }
    }
}

extension Trial {
    /// Runs `body` in a new trial, once the calls of a scene have been made.
    static func run<Value>(_ subject: Subject, after scene: [Call], body: (Trial) async throws -> Value) async throws
        -> Value
    {
        try await run(subject) { trial in
            for call in scene { try await trial.call(call.tool, call.arguments) }
            return try await body(trial)
        }
    }
}
