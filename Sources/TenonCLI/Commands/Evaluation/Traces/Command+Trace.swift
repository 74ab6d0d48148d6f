import FoundationEssentials
import TenonSession

extension Flag {
    static let trace = Flag("trace", "Record requests, calls and guards for 'tenon trace'.", value: "FILE")
    fileprivate static let html = Flag("html", "Print a self-contained page instead, with every prompt and output.")
}

extension Command {
    static let trace = Command(
        name: "trace", summary: "Show where a run spent its time, and why the cache missed.",
        operands: [Operand("FILE", "What --trace recorded.")], flags: [.html],
        notes: "Example:\n  tenon trace run.json --html > run.html"
    ) { arguments in
        let url = URL(filePath: arguments.operands[0])
        let timeline = Timeline(events: try Trace.events(in: url))
        Console.print(
            arguments.has(.html) ? TracePage(timeline: timeline, title: url.lastPathComponent).html : timeline.text)
        return .done
    }
}
