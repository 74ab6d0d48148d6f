import Synchronization
import TenonJSON
import TenonPlugins
import TenonSession

/// Shows a turn as it happens: thoughts, calls and their results on standard error, and the answer on standard output.
final class LiveView: Sendable {
    static let quiet = Flag("quiet", "Show no thoughts, calls or results.")
    static let events = Flag(
        "events", "Print each thought, call and result as a line of JSON, and then what --json does.")
    private static let longestExcerpt: Int = 200

    private let isQuiet: Bool
    private let printsEvents: Bool

    init(_ arguments: Arguments) {
        printsEvents = arguments.has(Self.events)
        isQuiet = printsEvents || arguments.has(Self.quiet)
    }

    /// The text on standard output that no line break has ended yet.
    private let streamed = Mutex<String>("")

    /// Names the flags that would add to a plugin's tools, since a model can only say that it is not permitted.
    func showWithheldTools(of plugin: Plugin) {
        let (tools, lack) = plugin.withheld
        guard !isQuiet, !tools.isEmpty else { return }
        Console.note("Not offered without \(lack.flags): \(tools.joined(separator: ", "))", style: .dim)
    }

    /// A thought is only reported once its step is over, so one that led to an answer on the screen would come too late.
    func show(_ reasoning: Transcript.Reasoning) {
        emit("thought", ["text": .string(reasoning.segments.text)])
        guard !isQuiet, streamed.withLock({ $0.isEmpty }) else { return }
        Console.note("… \(reasoning.segments.text.excerpt(Self.longestExcerpt))", style: .dim)
    }

    func show(_ call: Transcript.ToolCall) {
        endAnswer()
        if !call.isLookup { emit("call", call.json(output: nil)) }
        guard !isQuiet else { return }
        let arguments = call.isLookup ? "(lookup)" : call.arguments.jsonString.excerpt(Self.longestExcerpt)
        Console.note("→ \(call.toolName) \(arguments)", style: .call)
    }

    func show(_ output: Transcript.ToolOutput, of call: Transcript.ToolCall) {
        emit(call.isLookup ? "lookup" : "result", call.json(output: output))
        guard !isQuiet else { return }
        let text = output.isFailure ? "error: \(output)" : output.description
        Console.note(
            "← \(text.excerpt(output.isFailure ? 1000 : Self.longestExcerpt))",
            style: output.isFailure ? .failure : .dim)
    }

    /// Adds to the answer on the screen, or starts again if a later request has replaced it.
    func show(answer: String) {
        streamed.withLock { shown in
            let continues = answer.utf8.starts(with: shown.utf8)
            Console.print(
                continues ? String(answer.unicodeScalars.dropFirst(shown.unicodeScalars.count)) : "\n\(answer)",
                terminator: "")
            shown = answer
        }
    }

    func endAnswer() {
        streamed.withLock { shown in
            if !shown.isEmpty, shown.utf8.last != UInt8(ascii: "\n") { Console.print("") }
            shown = ""
        }
    }

    private func emit(_ event: String, _ details: JSON) {
        guard printsEvents else { return }
        Console.print(
            json: .object(JSON.Object([("event", .string(event))] + (details.object ?? [:]).map { ($0, $1) })))
    }

    /// Shows a request's exact prompt and raw output, where the model reports them.
    func show(request: Trace.Event) {
        endAnswer()
        for (title, key) in [("prompt", MetadataKey.promptText), ("output", MetadataKey.rawOutput)] {
            guard let text = request.details[key]?.string else { continue }
            Console.note("──── \(title) ────", style: .bold)
            Console.note(text, style: .dim)
        }
    }
}
