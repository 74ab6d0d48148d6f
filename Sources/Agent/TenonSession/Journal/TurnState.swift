package import TenonJSON
public import TenonSDK

/// How far a turn has come: its prompt, and each call with what became of it.
///
/// It is `Codable`, so an app may store a session's ``LanguageModelSession/unfinishedTurn`` and set it again later.
public struct TurnState: Sendable {
    /// A call that the model made.
    public struct Call: Sendable, Identifiable {
        /// Unique, and the same each time that the call is run. The tool gets it as `PluginHost.callID`.
        public let id: String
        /// The tool's name and the arguments.
        public let toolCall: Transcript.ToolCall
        /// What the model was told, once the call has finished or been refused.
        public fileprivate(set) var output: Transcript.ToolOutput?
        /// Whether the tool was ever started.
        public fileprivate(set) var wasStarted: Bool = false
        /// Whether the turn is paused for a decision on this call.
        public fileprivate(set) var awaitsApproval: Bool = false
        /// What the tool said that the call would do, if anyone asked.
        public fileprivate(set) var preview: ToolPreview?
        fileprivate(set) var isApproved: Bool = false
        fileprivate var changesState: Bool = false

        /// Whether it changes things and was started, but nobody saw it finish.
        public var isOutcomeUnknown: Bool {
            wasStarted && changesState && (output == nil || output?.leavesOutcomeUnknown == true)
        }

        static let unknownOutcome: String =
            "The call was interrupted, so its outcome is unknown: it may have taken effect. Do not repeat it."

        /// Its output or, if it has none, what a model should be told of it.
        package var lastWord: Transcript.ToolOutput {
            let message =
                isOutcomeUnknown
                ? Self.unknownOutcome : wasStarted ? "The call was interrupted." : "The call was not run."
            return output ?? toolCall.failure(message)
        }
    }

    /// What the turn answers.
    public let prompt: Transcript.Prompt
    /// The calls so far, in the order written.
    public private(set) var calls: [Call] = []
    /// The session's properties as of the last call that finished.
    package private(set) var properties: JSON.Object
    private(set) var isAnswered: Bool = false
    /// All that followed the prompt, but for the calls' outputs.
    private var written: [Transcript.Entry] = []
    private var recordedChanges: [ToolChange] = []
    private var records: [JournalRecord]

    init?(beginningWith record: JournalRecord) {
        guard case .began(let prompt, let properties) = record.event else { return nil }
        self.prompt = prompt
        self.properties = properties
        records = [record]
    }

    /// The turns that a journal's records tell of, oldest first.
    static func all(in records: [JournalRecord]) -> [TurnState] {
        records.reduce(into: []) { turns, record in
            if let turn = TurnState(beginningWith: record) {
                turns.append(turn)
            } else if let index = turns.lastIndex(where: { $0.prompt.id == record.turn }) {
                turns[index].apply(record)
            }
        }
    }

    /// Whether any tool was started, so that forgetting the turn would forget something that happened.
    package var hasRunCalls: Bool { calls.contains(where: \.wasStarted) }

    /// Each call that changes things and has been started or refused, in the order written.
    public var changes: [ToolChange] {
        rounds.enumerated().flatMap { number, round in calls[round].flatMap { changes(of: $0, inRound: number) } }
    }

    private func changes(of call: Call, inRound round: Int) -> [ToolChange] {
        var changes = recordedChanges.filter { $0.id == call.id || $0.id.hasPrefix(call.id + "/") }
        // A journal of version 1 has only the calls, as has a call that the deadline kept from starting.
        if changes.isEmpty, call.changesState || (call.isApproved && call.output != nil) {
            changes = [ToolChange(of: call, tool: nil, profile: "", outcome: .unknown).ended(with: call.lastWord)]
        }
        for index in changes.indices where changes[index].id == call.id { changes[index].round = round }
        return changes
    }

    func recordedChange(_ id: String) -> ToolChange? { recordedChanges.first { $0.id == id } }

    /// The prompt and all that followed, with an output for every call.
    var entries: [Transcript.Entry] {
        var rest = calls[...]
        return [.prompt(prompt)]
            + written.flatMap { entry -> [Transcript.Entry] in
                guard case .toolCalls(let round) = entry else { return [entry] }
                defer { rest.removeFirst(round.count) }
                return [entry] + rest.prefix(round.count).map { .toolOutput($0.lastWord) }
            }
    }

    /// The positions of each round's calls.
    var rounds: [Range<Int>] {
        written.reduce(into: []) { rounds, entry in
            guard case .toolCalls(let round) = entry else { return }
            let start = rounds.last?.upperBound ?? 0
            rounds.append(start..<start + round.count)
        }
    }

    mutating func apply(_ record: JournalRecord) {
        records.append(record)
        switch record.event {
        case .began: break
        case .added(let entries): add(entries)
        case .previewed(let call, let preview): change(call) { $0.preview = preview }
        case .changed(var change):
            change.undoRecords = recordedChange(change.id)?.undoRecords ?? []
            if let index = recordedChanges.firstIndex(where: { $0.id == change.id }) {
                recordedChanges[index] = change
            } else {
                recordedChanges.append(change)
            }
        case .keptUndo(let id, let record):
            if let index = recordedChanges.firstIndex(where: { $0.id == id }) {
                recordedChanges[index].undoRecords.append(record)
            }
        case .paused(let call): change(call) { $0.awaitsApproval = true }
        case .approved(let call): change(call) { ($0.awaitsApproval, $0.isApproved) = (false, true) }
        case .started(let call, let changesState):
            change(call) { ($0.wasStarted, $0.changesState) = (true, $0.changesState || changesState) }
        case .finished(let call, let output, let properties):
            change(call) { ($0.awaitsApproval, $0.output) = (false, $0.output ?? output) }
            self.properties = properties
        case .answered(let entries, let properties):
            add(entries)
            self.properties = properties
            isAnswered = true
        }
    }

    private mutating func add(_ entries: [Transcript.Entry]) {
        written += entries
        for case .toolCalls(let round) in entries {
            for call in round { calls.append(Call(id: "\(prompt.id)-\(calls.count + 1)", toolCall: call)) }
        }
    }

    private mutating func change(_ position: Int, _ change: (inout Call) -> Void) {
        if calls.indices.contains(position) { change(&calls[position]) }
    }
}

extension TurnState: Codable {
    /// Reads a turn that this or an earlier release wrote.
    public init(from decoder: any Decoder) throws {
        guard let turn = Self.all(in: try [JournalRecord](from: decoder)).last else {
            throw DecodingError.dataCorrupted(
                .init(codingPath: decoder.codingPath, debugDescription: "The records begin no turn."))
        }
        self = turn
    }

    /// Writes the turn as its journal's records.
    public func encode(to encoder: any Encoder) throws { try records.encode(to: encoder) }
}

extension Transcript.ToolCall {
    /// An error in place of the call's output.
    package func failure(_ message: String) -> Transcript.ToolOutput {
        Transcript.ToolOutput(id: id, toolName: toolName, segments: .init(text: message), isFailure: true)
    }
}
