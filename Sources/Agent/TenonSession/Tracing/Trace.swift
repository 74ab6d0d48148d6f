import Synchronization
package import TenonJSON
package import TenonSDK
import TenonSupport

/// A record of what sessions did and how long it took. Set it as a session's ``LanguageModelSession/trace``.
///
/// It holds prompts and tool outputs, so treat it as you would the transcript.
public final class Trace: Sendable {
    package struct Event: Sendable {
        package enum Kind: String, Sendable { case request, tool, profile, `guard` }

        package let kind: Kind
        package let name: String
        /// Since the trace began.
        package let start: Duration
        package let duration: Duration
        package let details: JSON
    }

    static let format: String = "tenon.trace"
    static let version: Int = 1

    private let origin: ContinuousClock.Instant = .now
    private let recorded = Mutex<[Event]>([])
    private let lastRequests = Mutex<[ObjectIdentifier: PastRequest]>([:])
    private let observer: (@Sendable (Event) -> Void)?

    /// Starts an empty trace.
    public init() { observer = nil }

    package init(observer: @escaping @Sendable (Event) -> Void) { self.observer = observer }

    package var eventCount: Int { recorded.withLock { $0.count } }

    /// By their start.
    package var events: [Event] { recorded.withLock { $0 }.sorted { $0.start < $1.start } }

    /// The trace in the Chrome trace format, which Perfetto and `tenon trace` open.
    public var jsonString: String {
        // Viewers need overlapping events on separate tracks, so each takes the first that is free.
        var trackEnds: [Duration] = []
        let events: [JSON] = self.events.map { event in
            let track = trackEnds.firstIndex { $0 <= event.start } ?? trackEnds.count
            if track == trackEnds.count { trackEnds.append(.zero) }
            trackEnds[track] = event.start + event.duration
            return [
                "name": .string(event.name), "cat": .string(event.kind.rawValue),
                "ph": event.duration == .zero ? "i" : "X",
                "ts": JSON(Int(event.start / .microseconds(1))), "dur": JSON(Int(event.duration / .microseconds(1))),
                "pid": 1, "tid": JSON(track + 1), "args": event.details,
            ]
        }
        let header: JSON = ["format": .string(Self.format), "version": JSON(Self.version)]
        return JSON.object(["otherData": header, "traceEvents": .array(events)]).text(.indented(1))
    }

    func record(_ kind: Event.Kind, _ name: String, since start: ContinuousClock.Instant? = nil, details: JSON = [:]) {
        let now: ContinuousClock.Instant = .now
        let event = Event(
            kind: kind, name: name, start: (start ?? now) - origin, duration: now - (start ?? now), details: details)
        recorded.withLock { $0.append(event) }
        observer?(event)
    }

    /// `tool` is the one that ran, or `nil` if the call was refused.
    package func record(
        _ call: Transcript.ToolCall, of tool: (any Tool)?, output: Transcript.ToolOutput,
        since start: ContinuousClock.Instant
    ) {
        let origin = tool?.sourceTraits.origin
        let details: JSON = [
            "arguments": call.arguments.json, output.isFailure ? "error" : "output": .string(output.description),
            "lookup": call.isLookup ? true : nil, "refused": tool == nil ? true : nil,
            "source": origin.map { .string($0.source) },
            "tool": origin.flatMap { $0.name == call.toolName ? nil : .string($0.name) },
        ]
        record(.tool, call.toolName, since: start, details: details)
    }

    /// A recorder for the requests of one session, each of which is compared with the one before.
    package func recorder(for session: ToolEnvironment.SessionIdentity) -> Recorder {
        Recorder(trace: self, session: session)
    }
}

extension Trace {
    /// Records one session's requests.
    package struct Recorder: Sendable {
        fileprivate let trace: Trace
        fileprivate let session: ToolEnvironment.SessionIdentity

        func record(
            _ request: LanguageModelExecutorGenerationRequest, model: any LanguageModel, reply: ModelReply,
            since start: ContinuousClock.Instant
        ) {
            let usage = reply.usage
            let current = PastRequest(request: request, model: Trace.name(of: model), input: usage.input)
            var details: JSON.Object = [
                "mode": .string(request.mode.rawValue), "prompt_tokens": JSON(usage.input.totalTokenCount),
                "cached_tokens": JSON(usage.input.cachedTokenCount),
                "generated_tokens": JSON(usage.output.totalTokenCount), "model": .string(current.model),
                "was_cut_off": .bool(reply.wasCutOff),
            ]
            if CallingSession.current != nil { details["child"] = true }
            let asked = request.transcript.last(where: \.isPrompt)
            let calls = reply.calls.map { "\($0.name) \($0.argumentText)" }.joined(separator: "\n")
            let texts = [
                "question": asked?.text ?? "", "thought": reply.reasoning.segments.text, "calls": calls,
                "answer": reply.text,
            ]
            for (key, text) in texts.sorted(by: { $0.key > $1.key }) where !text.isEmpty {
                details[key] = .string(text)
            }
            details["cache_miss"] = remember(current).flatMap(current.causeOfCacheMiss).map(JSON.string)
            for (key, value) in usage.metadata.json?.object ?? [:] { details[key] = value }
            trace.record(.request, "model request", since: start, details: .object(details))
        }

        func recordFailure(_ reason: String, since start: ContinuousClock.Instant) {
            trace.record(.request, "model request", since: start, details: ["error": .string(reason)])
        }

        /// Keeps a request, and returns the session's one before.
        private func remember(_ request: PastRequest) -> PastRequest? {
            let key = ObjectIdentifier(session)
            let previous = trace.lastRequests.withLock { $0.updateValue(request, forKey: key) }
            // A later session may get the same address, and must not be compared with this one.
            if previous == nil { session.whenEnded { [weak trace] in trace?.lastRequests.withLock { $0[key] = nil } } }
            return previous
        }
    }

    /// Never reflects on a model, whose members may hold a key.
    private static func name(of model: any LanguageModel) -> String {
        (model as? any CustomStringConvertible)?.description ?? "\(type(of: model))"
    }
}
