import Foundation
import TenonAgents
import TenonJSON
import TenonSession

/// How a turn went, as `tenon run` reports it.
struct TurnReport {
    /// The flags of a command that takes one turn.
    static let flags: [Flag] = checks + [UserApproval.pause, .json, LiveView.quiet, LiveView.events]

    static let checks: [Flag] = [strict, grounded]
    private static let strict = Flag("strict", "Fail if the last call of any tool failed.")
    static let grounded = Flag("grounded", "Fail if the answer has a figure that no prompt or result gives.")

    private let answer: JSON
    private let stop: StopReason
    private let usage: LanguageModelSession.Usage
    private let entries: ArraySlice<Transcript.Entry>

    private let thoughts: [String]
    private let unsupported: [String]
    let doubt: TenonError?
    let account: ChangeAccount

    init<Content>(_ response: LanguageModelSession.Response<Content>) {
        answer = response.rawContent.json
        stop = response.stop
        unsupported = response.unsupported
        doubt = response.doubt
        account = response.account
        thoughts = response.transcriptEntries.compactMap { if case .reasoning = $0 { $0.text } else { nil } }
        usage = response.usage
        entries = response.transcriptEntries
    }

    /// Prints all but a plain answer, and returns the command's status.
    func show(_ arguments: Arguments, file: SessionFile?, since start: ContinuousClock.Instant) -> ExitStatus {
        let toolFailure = arguments.has(Self.strict) ? lastingFailure : nil
        let failure = toolFailure.map(Failure.init) ?? (arguments.has(Self.grounded) ? doubt.map(Failure.init) : nil)
        if arguments.has(.json) { Console.print(json: json(duration: .now - start, failure: failure)) }
        for problem in [warning, toolFailure?.message, doubt?.message].compactMap(\.self) {
            Console.note("tenon: \(problem)", style: .failure)
        }
        ChangeView.show(account, undo: "tenon undo" + (file.map { " --session \($0.url.path.shellQuoted)" } ?? ""))
        return failure?.status ?? (account.leftChangeUnmade ? .unchanged : stop == .answered ? .done : .stopped)
    }

    /// Why the answer may be incomplete, if it may.
    var warning: String? {
        stop == .answered ? nil : "Stopped (\(stop.rawValue)): \(LoopGuards.Trip(reason: stop).message)"
    }

    /// The first failure that no later call of the same tool made up for.
    private var lastingFailure: ToolFailure? {
        let outputs = entries.completedCalls.map(\.output)
        let failed: Transcript.ToolOutput? = outputs.first { output in
            output.isFailure && output == outputs.last { $0.toolName == output.toolName }
        }
        return failed.map { ToolFailure("The last call of \($0.toolName) failed: \($0)") }
    }

    private func json(duration: Duration, failure: Failure?) -> JSON {
        [
            "answer": answer, "stop": .string(stop.rawValue), "unsupported": .array(unsupported.map(JSON.string)),
            "calls": entries.callsJSON(), "lookups": entries.callsJSON(lookups: true),
            "reasoning": .array(thoughts.map(JSON.string)), "usage": usage.json,
            "changes": account.json,
            "seconds": JSON((duration.seconds * 1000).rounded() / 1000), "error": failure?.json,
        ]
    }
}
