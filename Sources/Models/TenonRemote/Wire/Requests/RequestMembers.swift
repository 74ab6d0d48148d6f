import TenonJSON
import TenonSupport

/// Reads the members of a client's request, and refuses by name those that nobody has read.
///
/// Each error is a ``ChatCompletionsLanguageModel/APIError`` that names the member at fault.
final class RequestMembers {
    private typealias APIError = ChatCompletionsLanguageModel.APIError

    /// These have no bearing on a reply: they are labels, or hints at how to make it sooner.
    private static let harmless: Set<String> = [
        "user", "metadata", "client_metadata", "store", "service_tier", "prompt_cache_retention",
        "prompt_cache_options", "cache_prompt", "keep_alive", "prediction", "stream_options", "max_tool_calls",
    ]
    /// Features that Tenon lacks, each with the value that turns it off. An empty value turns any off.
    private static let neutralValues: JSON.Object = [
        "n": 1, "best_of": 1, "logprobs": false, "top_logprobs": 0, "modalities": ["text"], "verbosity": "medium",
        "echo": false, "background": false, "function_call": "none", "min_tokens": 0, "ignore_eos": false,
        "use_beam_search": false, "length_penalty": 1, "typical_p": 1, "tfs_z": 1, "top_a": 0, "mirostat": 0,
        "dry_multiplier": 0, "xtc_probability": 0, "dynatemp_range": 0, "n_probs": 0, "top_n_sigma": -1,
        "skip_special_tokens": true, "include_stop_str_in_output": false, "continue_final_message": false,
        "add_generation_prompt": true,
    ]

    let root: JSONReader
    private var known: [String] = []

    init(_ body: JSON) { root = JSONReader(body, source: "The request") }

    func read(_ names: String..., isRequired: Bool = false, take: (JSONReader) throws -> Void) throws {
        try read(names, isRequired: isRequired, take: take)
    }

    func read(_ names: [String], isRequired: Bool = false, take: (JSONReader) throws -> Void) throws {
        known += names
        for name in names { try Self.blaming(name) { try (isRequired ? root.required(name) : root[name]).map(take) } }
    }

    /// Puts a fault that `work` finds down to one member.
    static func blaming(_ name: String, _ work: () throws -> Void) throws {
        do { try work() } catch let error as TenonError {
            throw APIError(message: error.message, param: name, code: "invalid_value")
        }
    }

    func refuseTheRest() throws {
        for (name, value) in root.json.object ?? [:] where !known.contains(name) && !Self.harmless.contains(name) {
            try Self.refuseUnlessOff(name, value, suggesting: known)
        }
    }

    /// Refuses a setting that Tenon lacks, unless its value turns it off. A nested one is named as in `text.verbosity`.
    static func refuseUnlessOff(_ path: String, _ value: JSON, suggesting names: [String] = []) throws {
        let neutral = neutralValues[String(path.split(separator: ".").last ?? "")]
        // These options ask for a search by being there at all.
        let empties: [JSON?] = path == "web_search_options" ? [] : ["", [], [:]]
        guard value != .null, value != neutral, !empties.contains(value) else { return }
        let remedy =
            neutral.map { "Leave it out, or set it to \($0)." } ?? "Leave it out.\(path.suggestion(from: names))"
        throw APIError(
            message: "Tenon does not support '\(path)'. \(remedy)", param: path, code: "unsupported_parameter")
    }
}

extension JSONReader {
    func number(in range: ClosedRange<Double>) throws(TenonError) -> Double {
        guard case let value = try double(), range.contains(value) else {
            throw fault("must be from \(Int(range.lowerBound)) to \(Int(range.upperBound)).")
        }
        return value
    }

    /// Refuses each member but these, unless its value turns a feature off.
    func refuseMembers(besides names: String...) throws {
        for (name, value) in try object() where !names.contains(name) {
            try RequestMembers.refuseUnlessOff("\(path).\(name)", value)
        }
    }
}
