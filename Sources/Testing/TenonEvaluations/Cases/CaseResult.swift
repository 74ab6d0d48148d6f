package import TenonJSON
import TenonSupport

/// What came of one case: a line of `tenon eval --json`, and of a results file.
package struct CaseResult: Sendable {
    private static let version: Int = 1

    package let id: String
    package let category: String
    /// Each has `name` and `arguments` and, if it ran, `output` or `error`.
    package var calls: [JSON] = []
    package var answer: String = ""
    /// `nil` if the case expects nothing.
    package var passed: Bool?
    package var faults: [String] = []
    package var flaws: [String] = []
    /// How many calls named no tool or broke their tool's schema.
    package var invalidCalls: Int = 0
    /// Why the case could not be run to its end.
    package var error: String?
    package var seconds: Double = 0
    var usage: JSON = [:]
    /// Stands for the case and the settings that it ran under.
    var fingerprint: String?
    /// Stands for the agents and plugins that it ran with. The first release's results have none.
    var sources: String?

    package var json: JSON {
        [
            "id": .string(id), "category": .string(category), "calls": .array(calls), "answer": .string(answer),
            "passed": passed.map(JSON.bool), "faults": .array(faults.map(JSON.string)),
            "flaws": .array(flaws.map(JSON.string)), "invalid_calls": JSON(invalidCalls),
            "error": error.map(JSON.string),
            "usage": usage, "seconds": JSON((seconds * 1000).rounded() / 1000),
            "fingerprint": fingerprint.map(JSON.string),
            "sources": sources.map(JSON.string),
            "version": JSON(Self.version),
        ]
    }
}

extension CaseResult {
    /// One of ``calls``, on a line.
    package static func describe(_ call: JSON) -> String {
        let outcome: String? = call["error"]?.string.map { "error: \($0)" } ?? call["output"]?.string
        return "\(call["name"]?.string ?? "")(\(call["arguments"] ?? [:]))"
            + (outcome.map { " → \($0.excerpt())" } ?? "")
    }

    init(_ record: JSONReader) throws(TenonError) {

        guard try record["version"]?.integer() ?? Self.version <= Self.version else {
            throw record.fault("was written by a newer Tenon. Update this one to read it.")
        }
        self.init(
            id: try record.required("id").label(), category: try record["category"]?.label() ?? "",
            calls: try record.required("calls").elements().map(\.json), answer: try record["answer"]?.string() ?? "",
            passed: try record["passed"]?.bool(), faults: try record.strings("faults"),
            flaws: try record.strings("flaws"),
            invalidCalls: Int(try record["invalid_calls"]?.integer(UInt16.self) ?? 0),
            error: try record["error"]?.string(),
            seconds: try record["seconds"]?.double() ?? 0, usage: record["usage"]?.json ?? [:],
            fingerprint: try record["fingerprint"]?.string(), sources: try record["sources"]?.string())
    }
}
