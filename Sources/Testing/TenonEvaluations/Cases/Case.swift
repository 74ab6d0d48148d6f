package import FoundationEssentials
import TenonJSON
package import TenonSession
package import TenonSupport

/// One line of a case file: what to ask, and what should come of it.
package struct Case: Sendable {
    private static let fields: [String] = [
        "id", "category", "prompt", "instructions", "tools", "expected", "answer", "excludes",
    ]

    package let id: String
    package let category: String
    /// The user's turns, of which there is at least one.
    package let prompts: [String]
    package let instructions: String?
    /// Tools that exist only as definitions, so that the case ends with the model's first reply.
    package let inlineTools: [any Tool]?
    let expectedCalls: [ToolExpectation]?
    /// The expected calls as they were written.
    let writtenCalls: [JSON]?
    /// Whether it has what only the plugin harness can set up: files, or replies to requests.
    package let needsHarness: Bool
    let expectedAnswer: AnswerExpectation?
    /// What does not count when arguments are compared.
    let ignoredCharacters: String
    /// The case as it was written, less its layout.
    let text: String

    package var isScored: Bool { expectedCalls != nil || expectedAnswer != nil }

    /// What should come of the case, a line for each part.
    package var expectations: [String] {
        (expectedCalls.map { $0.isEmpty ? ["no call"] : $0.map(\.description) } ?? [])
            + (expectedAnswer.map { [$0.description] } ?? [])
    }

    /// Reads a case file, and refuses it whole if any line is wrong. A line that is a call is for the plugin harness.
    package static func load(from url: URL) throws(TenonError) -> [Case] {
        var cases: [Case] = []
        var ids: Set<String> = []
        for record in try TextFile(url).records() where record["tool"] == nil || record["prompt"] != nil {
            let next = try Case(record, number: cases.count + 1)
            guard ids.insert(next.id).inserted else {
                throw record.fault("repeats the id '\(next.id)'. Give it its own.")
            }
            cases.append(next)
        }
        guard !cases.isEmpty else {
            throw TenonError(.invalidInput, #"\#(url.path) has no cases. Write one on each line, as {"prompt": "…"}."#)
        }
        return cases
    }

    package init(_ record: JSONReader, number: Int) throws(TenonError) {
        guard record["tool"]?.json.string == nil else {
            throw record.fault(
                "has both 'prompt' and 'tool'. Put the call that the prompt should lead to under 'expected'.")
        }
        // Other fields are the author's own, but a misspelt one would silently go unchecked.
        for key in try record.object().keys where !Self.fields.contains(key) {
            guard let meant = key.nearest(in: Self.fields), record[meant] == nil else { continue }
            throw record.fault("has the unknown field '\(key)'. Did you mean '\(meant)'?")
        }
        text = record.json.text()
        id = try record["id"]?.label() ?? "\(number)"
        category = try record["category"]?.label() ?? "uncategorized"
        prompts = try record.required("prompt").oneOrMore().map { prompt throws(TenonError) in try prompt.string() }
        instructions = try record["instructions"]?.string()
        inlineTools = try record["tools"]?.elements().map(InlineTool.init)
        // The Berkeley leaderboard's cases count on this leniency. To a real tool, 12*34 is not 12/34.
        let ignored = inlineTools == nil ? " " : " ,./-_*^"
        ignoredCharacters = ignored
        expectedCalls = try record["expected"]?.elements().map { call throws(TenonError) in
            try ToolExpectation(accepting: call, ignoring: ignored)
        }
        writtenCalls = record["expected"]?.json.array
        needsHarness = record["files"] != nil || record["http"] != nil
        expectedAnswer = try AnswerExpectation(mentions: record["answer"], excludes: record["excludes"])
        guard inlineTools == nil || prompts.count == 1 else {
            throw record.fault(
                "has several prompts, but a case with 'tools' ends after the first. Use --plugin instead.")
        }
    }

    /// What is wrong with an outcome. The whole loop may take detours, so there further calls are no fault.
    func faults(calls: [Transcript.ToolCall], answer: String) -> [String] {
        let trajectory: TrajectoryExpectation? = expectedCalls.map {
            TrajectoryExpectation(unordered: $0, allowsAdditionalToolCalls: inlineTools == nil && !$0.isEmpty)
        }
        return (trajectory?.assess(calls).faults ?? []) + (expectedAnswer?.faults(in: answer) ?? [])
    }
}
