import FoundationEssentials
import TenonEvaluations
import TenonSession

extension Flag {
    static let trace = Flag("trace", "Record requests, calls and guards for 'tenon trace'.", value: "FILE")
    fileprivate static let html = Flag("html", "Print a self-contained page instead, with every prompt and output.")
    fileprivate static let cases = Flag("cases", "Print its calls as cases instead, for 'tenon test' to replay.")
    fileprivate static let hidden = Flag(
        "secret", "Leave this environment variable's value out of the cases.", value: "NAME", isRepeatable: true)
}

extension Command {
    static let trace = Command(
        name: "trace", summary: "Show where a run spent its time, and why the cache missed.",
        operands: [Operand("FILE", "What --trace recorded.")], flags: [.html, .cases, .hidden],
        notes: "Example:\n  tenon trace run.json --html > run.html"
    ) { arguments in
        let url = URL(filePath: arguments.operands[0])
        let timeline = Timeline(events: try Trace.events(in: url))
        guard !arguments.has(.cases) else {
            guard !arguments.has(.html) else { throw TenonError(.usage, "Give --cases or --html, not both.") }
            let secrets = arguments.strings(.hidden).compactMap { ProcessInfo.processInfo.environment[$0] }
            for line in try RecordedCases(timeline.events, hiding: secrets).lines { Console.print(json: line) }
            return .done
        }
        Console.print(
            arguments.has(.html) ? TracePage(timeline: timeline, title: url.lastPathComponent).html : timeline.text)
        return .done
    }
}

extension Timeline {
    fileprivate var text: String {
        let rows = events.flatMap { event in
            [["\(event.start.seconds.fixed(2)) s", event.took, event.kind.rawValue, event.headline]]
                + (notes(on: event) + [event.cacheMiss].compactMap(\.self)).map { ["", "", "", $0] }
        }
        return Table(rows: [["start", "took", "event", ""]] + rows, numberColumns: [0, 1]).text + "\n\n" + summary
    }
}
