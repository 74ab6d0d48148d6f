import TenonJSON
import TenonPlugins
import TenonSupport

/// Makes many changes to one state at once, and compares what comes of them with the same calls made in turn.
///
/// Overlapping calls may rightly take effect in any order. So only what every order agrees on is compared.
struct Contention {
    private enum Measure: Hashable {
        case successes
        case failedReads
        /// The bytes of all outputs, in any order. A refusal may rightly give another reason amid other calls.
        case outputs
        case size(Observation.Part)
        /// The bytes of a part, in any order.
        case content(Observation.Part)
    }

    private struct Tally {
        var measures: [Measure: Int]
        let state: Observation
        let results: [CallResult]
        let hasChanged: Bool
    }

    private static let mostCalls: Int = 32
    /// A race does not strike every time, and once could be chance.
    private static let attempts: Int = 4
    /// How often calls in turn must agree with themselves, before a difference is laid to the overlap.
    private static let confirmations: Int = 6

    let tool: Manifest.Entry
    let subject: Subject
    let rehearsal: Rehearsal

    /// What went wrong, if anything, and else whether there was a change to compare.
    func run() async throws -> (failure: Outcome?, hasCompared: Bool) {
        let count = max(min(Int(.seconds(1) / max(rehearsal.duration, .milliseconds(1))), Self.mostCalls) / 2 * 2, 4)
        for scene in rehearsal.scenes {
            guard let input = try await firstSuccess(after: scene) else { continue }
            // Equal calls have only one order. Different ones show what is lost from a table or a set.
            let equal = Array(repeating: input, count: count)
            let first = try await tally(equal, after: scene, overlapping: false)
            let writes = try await subject.survey(of: tool).hasWritten
            guard tool.changesState || writes || first.hasChanged || Set(first.results).count > 1 else { break }
            let varied = (0..<count).map { variation(of: input, number: $0) }
            for inputs in Set(varied).count == count ? [equal, varied] : [equal] {
                if let message = try await compare(inputs, after: scene) {
                    return (Outcome(.failed, message, arguments: inputs[0]), true)
                }
            }
            return (nil, true)
        }
        return (nil, false)
    }

    private func firstSuccess(after scene: [Call]) async throws -> JSON? {
        try await Trial.run(subject, after: scene) { trial in
            for input in rehearsal.inputs where try await trial.call(tool.name, input).succeeded { return input }
            return nil
        }
    }

    /// The input with each text and whole number made its own, as far as the schema allows.
    private func variation(of input: JSON, number: Int) -> JSON {
        (input.object ?? [:]).reduce(input) { varied, member in
            var members = varied.object ?? [:]
            if let text = member.value.string {
                members[member.key] = .string("v\(number + 10)\(text)")
            } else if let whole = member.value.int, whole < .max - number {
                members[member.key] = JSON(whole + number)
            }
            return tool.accepts(.object(members)) ? .object(members) : varied
        }
    }

    private func compare(_ inputs: [JSON], after scene: [Call]) async throws -> String? {
        let expected = try await tally(inputs, after: scene, overlapping: false)
        var agreed = expected.measures.filter { measure, value in
            switch measure {
            case .failedReads: value == 0
            case .size(let part), .content(let part): !part.isPrivate || !expected.hasChanged
            default: true
            }
        }
        func narrow(by order: [JSON]) async throws {
            let other = try await tally(order, after: scene, overlapping: false)
            agreed = agreed.filter { other.measures[$0] == $1 }
        }
        func differences(in actual: Tally) -> [Measure] { agreed.keys.filter { actual.measures[$0] != agreed[$0] } }

        try await narrow(by: inputs.reversed())
        var odd: [Tally] = []
        for attempt in 0..<Self.attempts where odd.count < 2 && (attempt < Self.attempts - 1 || !odd.isEmpty) {
            let actual = try await tally(inputs, after: scene, overlapping: true)
            if !differences(in: actual).isEmpty { odd.append(actual) }
        }
        for round in 1...Self.confirmations {
            guard odd.count(where: { !differences(in: $0).isEmpty }) == 2 else { return nil }
            let cut = round * inputs.count / (Self.confirmations + 1)
            try await narrow(by: Array(inputs[cut...] + inputs[..<cut]))
        }
        guard odd.allSatisfy({ !differences(in: $0).isEmpty }) else { return nil }
        return differences(in: odd[0]).map { describe($0, actual: odd[0], expected: expected) }.min { $0 < $1 }?.1
    }

    /// A difference in words, with its rank: the first tells an author most.
    private func describe(_ measure: Measure, actual: Tally, expected: Tally) -> (Int, String) {
        let calls = "\(actual.results.count) overlapping calls"
        switch measure {
        case .successes:
            let error = actual.results.first { !$0.succeeded }.map { " One gave \($0)." } ?? ""
            return (
                0,
                "Of \(calls), \(actual.measures[measure] ?? 0) succeeded. In turn, \(expected.measures[measure] ?? 0) do.\(error)"
            )
        case .size(let part):
            return (
                1,
                "After \(calls), \(part) has \(actual.measures[measure] ?? 0) bytes. After the same calls in turn, it has \(expected.measures[measure] ?? 0)."
            )
        case .content(let part):
            return (
                2,
                "After \(calls), \(part) is \(actual.state.quote(part)). After the same calls in turn, it is \(expected.state.quote(part))."
            )
        case .failedReads:
            return (
                3,
                "Amid \(calls), \((actual.measures[measure] ?? 0).counting("call")) of a tool that reads failed. In turn, none does."
            )
        case .outputs:
            return (
                4,
                "\(calls) gave \(Set(actual.results).count.counting("different output")), and not those of the same calls in turn."
            )
        }
    }

    private func tally(_ inputs: [JSON], after scene: [Call], overlapping: Bool) async throws -> Tally {
        let (name, questions) = (tool.name, rehearsal.questions(about: inputs))
        return try await Trial.run(subject, after: scene) { trial in
            let before = try await Observation(before: trial, asking: questions)
            var reader: Call?
            for call in questions where reader == nil {
                if try await trial.call(call.tool, call.arguments).succeeded { reader = call }
            }
            // A read follows each change, and so falls amid the others, where it may meet a file that is half written.
            let step: @Sendable (JSON) async throws -> (result: CallResult, hasRead: Bool) = { [reader] input in
                let result = try await trial.call(name, input)
                guard let reader else { return (result, true) }
                return (result, try await trial.call(reader.tool, reader.arguments).succeeded)
            }
            var steps: [(result: CallResult, hasRead: Bool)] = []
            if overlapping {
                steps = try await inputs.concurrentMap(step)
            } else {
                for input in inputs { steps.append(try await step(input)) }
            }
            let after = try await before.repeated(in: trial)
            let results = steps.map(\.result)
            var measures: [Measure: Int] = [
                .successes: results.count(where: \.succeeded), .failedReads: steps.count { !$0.hasRead },
                .outputs: Self.fingerprint(
                    results.filter(\.succeeded).flatMap { trial.scratch.relativizing($0.text).utf8 }),
            ]
            for (part, bytes) in after.parts {
                (measures[.size(part)], measures[.content(part)]) = (bytes.count, Self.fingerprint(bytes))
            }
            let hasChanged = after.differences(from: before).contains { !$0.isPrivate }
            return Tally(measures: measures, state: after, results: results, hasChanged: hasChanged)
        }
    }

    /// The same for any order of the bytes.
    private static func fingerprint(_ bytes: [UInt8]) -> Int {
        bytes.reduce(into: [Int](repeating: 0, count: 256)) { $0[Int($1)] += 1 }.hashValue
    }
}
