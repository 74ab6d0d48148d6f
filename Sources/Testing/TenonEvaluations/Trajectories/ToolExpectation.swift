import TenonSession

/// A tool call that should happen, or a group of them.
public struct ToolExpectation: Sendable, CustomStringConvertible {
    struct Call: Sendable, CustomStringConvertible {
        let name: String
        let arguments: [ArgumentMatcher]

        var description: String { "\(name)(\(arguments.map(\.description).joined(separator: ", ")))" }

        func matches(_ call: Transcript.ToolCall) -> Bool {
            call.toolName == name && arguments.allSatisfy { $0.matches(call.arguments.json) }
        }
    }

    let calls: [Call]

    /// Expects a call of this tool, with arguments that meet every condition.
    public init(_ name: String, arguments: [ArgumentMatcher] = []) { calls = [Call(name: name, arguments: arguments)] }

    private init(calls: [Call]) { self.calls = calls }

    /// Expects all of these, as one step of an ordered list.
    public static func anyOrder(_ expectations: [ToolExpectation]) -> Self {
        Self(calls: expectations.flatMap(\.calls))
    }

    /// The calls in words.
    public var description: String { calls.map(\.description).joined(separator: " and ") }
}
