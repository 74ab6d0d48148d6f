package import TenonJSON
public import TenonSDK
package import TenonSupport

/// A call that changes things, and what became of it, as the host saw that and whatever the model says.
public struct ToolChange: Sendable, Equatable, Identifiable {
    /// What became of a change.
    public struct Outcome: RawRepresentable, Hashable, Sendable {
        /// The outcome as `tenon run --json` prints it.
        public let rawValue: String

        /// Creates an outcome from its printed form.
        public init(rawValue: String) { self.rawValue = rawValue }

        /// The tool reported success.
        public static let made: Self = Self(rawValue: "made")
        /// The tool reported an error, in the call or its preview.
        public static let failed: Self = Self(rawValue: "failed")
        /// The call was not let through to the tool.
        public static let refused: Self = Self(rawValue: "refused")
        /// The call was started, but nobody saw it finish.
        public static let unknown: Self = Self(rawValue: "unknown")
    }

    /// That of its call. For a consulted agent's, that of the consultation comes first, and then a slash.
    public private(set) var id: String
    /// The tool that was called.
    public let toolName: String
    /// What it was called with.
    public let arguments: GeneratedContent
    /// What became of it.
    public private(set) var outcome: Outcome
    /// Why it failed or was refused.
    public private(set) var reason: String?

    /// The name of the profile that offered the tool.
    package let profile: String
    /// What the tool kept for its undo, oldest first, less what has been undone.
    var undoRecords: [JSON] = []
    var isReverted: Bool = false
    /// Which of the turn's rounds had the call. It is not stored, nor known of a consulted agent's calls.
    var round: Int?
    /// The tool's first parameter, which as a rule says what is changed, such as a file.
    private let subjectName: String?

    init(of call: TurnState.Call, tool: (any Tool)?, profile: String, outcome: Outcome, reason: String? = nil) {
        id = call.id
        toolName = call.toolCall.toolName
        arguments = call.toolCall.arguments
        subjectName = tool?.parameters.json["properties"]?.object?.keys.first
        self.profile = profile
        self.outcome = outcome
        self.reason = reason
    }

    /// Whether its tool has said how to revert it.
    public var canUndo: Bool { !undoRecords.isEmpty }

    /// Whether it may have taken effect, and nothing can revert it.
    package var isLasting: Bool { mayHaveTakenEffect && !canUndo && !isReverted }

    var mayHaveTakenEffect: Bool { outcome == .made || outcome == .unknown }

    /// The call on one line.
    package var summary: String { "\(toolName) \(arguments.jsonString.excerpt(200))" }

    func isSame(as name: String, _ other: GeneratedContent) -> Bool { toolName == name && arguments.json == other.json }

    /// Whether it aims at the same thing as another change.
    func hasSubject(of other: ToolChange) -> Bool {
        guard let name = other.subjectName, let subject = other.arguments.json[name] else {
            return toolName == other.toolName
        }
        return arguments.json[name] == subject
    }

    /// A call that was written along with another cannot be its mending, nor can another tool's stand in for a refused one.
    func isAnotherTry(at earlier: ToolChange) -> Bool {
        isSame(as: earlier.toolName, earlier.arguments)
            || (hasSubject(of: earlier) && (round == nil || round != earlier.round)
                && (earlier.outcome != .refused || toolName == earlier.toolName))
    }

    func ended(with output: Transcript.ToolOutput) -> ToolChange {
        var change = self
        change.outcome = output.leavesOutcomeUnknown ? .unknown : output.isFailure ? .failed : .made
        change.reason = output.isFailure ? output.description : nil
        return change
    }

    func nested(under call: String) -> ToolChange {
        var change = self
        change.id = "\(call)/\(id)"
        return change
    }
}

extension ToolChange {
    /// What `--json` prints of it.
    package var report: JSON {
        [
            "name": .string(toolName), "arguments": arguments.json, "outcome": .string(outcome.rawValue),
            "error": reason.map(JSON.string), "can_undo": .bool(canUndo),
        ]
    }

    /// The form in which it is stored, inside a document that has a version.
    package var json: JSON {
        [
            "id": .string(id), "tool": .string(toolName), "arguments": arguments.json,
            "outcome": .string(outcome.rawValue), "reason": reason.map(JSON.string), "profile": .string(profile),
            "subject": subjectName.map(JSON.string), "undo": canUndo ? .array(undoRecords) : nil,
            "reverted": isReverted ? true : nil,
        ]
    }

    package init(reading change: JSONReader) throws {
        id = try change.required("id").string()
        toolName = try change.required("tool").string()
        arguments = GeneratedContent(exactly: change.json["arguments"] ?? [:])
        outcome = Outcome(rawValue: try change.required("outcome").string())
        reason = try change["reason"]?.string()
        profile = try change["profile"]?.string() ?? ""
        subjectName = try change["subject"]?.string()
        undoRecords = try change.list("undo").map(\.json)
        isReverted = try change.flag("reverted")
    }
}

extension Transcript.ToolOutput {
    /// Whether the host wrote it, for a call that it did not see finish.
    package var leavesOutcomeUnknown: Bool {
        isFailure && (description.hasSuffix(ToolFailure.unknownOutcome) || description == TurnState.Call.unknownOutcome)
    }
}
