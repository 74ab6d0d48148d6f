import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSession
import TenonSupport

/// Fits a request to the model behind a llama-server, so that it keeps the promises of a prompt that Tenon writes.
///
/// The program runs the model's template. It would read a marker in any text as that marker, and it leaves out the
/// tools, calls and results for which the template has no place.
struct ServerFormat: Sendable {
    /// An invisible character, which keeps a marker's spelling from being read as the marker.
    private static let joiner: [UInt8] = Array("\u{2060}".utf8)

    private let family: Family
    private let support: Family.TemplateSupport
    /// The spellings of the model's markers, by their first byte.
    private let markers: [UInt8?: [[UInt8]]]

    init(_ file: GGUFFile, family: Family) throws {
        self.family = family
        support = family.isForeign ? .full : family.templateSupport
        let template = try file.chatTemplate() ?? ""
        let tokens = file.metadata["tokenizer.ggml.tokens"]?.strings ?? ByteStrings()
        let types = file.metadata["tokenizer.ggml.token_type"]?.integers ?? []
        let spellings = zip(tokens.indices, types).compactMap { index, type -> [UInt8]? in
            guard case let kind = Vocabulary.Kind(ggufCode: type), kind == .control || kind == .userDefined else {
                return nil
            }
            // Some vocabularies add runs of spaces and tags of HTML in the way that others add markers.
            let text = String(decoding: tokens[index], as: UTF8.self)
            let isMarker = kind == .control || (!text.allSatisfy(\.isWhitespace) && template.contains(text))
            return isMarker && text.unicodeScalars.count > 1 ? Array(text.utf8) : nil
        }
        markers = Dictionary(grouping: spellings, by: \.first)
    }

    func adapt(_ body: inout JSON.Object) {
        body["messages"] = body["messages"].map(defused)
        body["tools"] = body["tools"].map(defused)
        var variables = body["chat_template_kwargs"]?.object ?? [:]
        variables["enable_thinking"] = variables["enable_thinking"] ?? .bool(body["reasoning_effort"] != nil)
        if let effort = body["reasoning_effort"]?.string {
            let levels: [String: ContextOptions.ReasoningLevel] = ["low": .light, "medium": .moderate, "high": .deep]
            variables["reasoning_effort"] = levels[effort].map { _ in .string(effort) }
            body["thinking_budget_tokens"] = JSON(Reasoning(level: levels[effort] ?? .custom(effort)).budget)
        }
        if support == .full, body["tools"] != nil {
            body["parallel_tool_calls"] = .bool(family.syntax.allowsParallelCalls)
        }
        if support != .full { spellOutTools(in: &body, variables: &variables) }
        body["chat_template_kwargs"] = .object(variables)
    }

    /// Puts tools, calls and results where ``NativePrompts`` does. The client finds new calls in the reply's text.
    private func spellOutTools(in body: inout JSON.Object, variables: inout JSON.Object) {
        let definitions = body["tools"]?.array ?? []
        let functions = definitions.compactMap { $0["function"] }
        var messages = (body["messages"]?.array ?? []).reduce(into: [JSON]()) {
            Self.append(Self.spelledOut($1), to: &$0)
        }
        if support == .definitions, !functions.isEmpty { variables["xml_tools"] = .array(functions) }
        if support == .none, !definitions.isEmpty {
            let system = messages.first?["role"] == "system" ? messages.removeFirst()["content"]?.string ?? "" : ""
            let text = (system + NativePrompts.note(on: definitions)).drop(while: \.isNewline)
            messages.insert(["role": "system", "content": .string(String(text))], at: 0)
        }
        if body["tool_choice"] == "required" {
            body["response_format"] = ["type": "json_schema", "json_schema": ["schema": Self.call(of: functions)]]
        }
        (body["messages"], body["tools"], body["tool_choice"]) = (.array(messages), nil, nil)
    }

    private static func spelledOut(_ message: JSON) -> JSON {
        let text = message["content"]?.string ?? ""
        if message["role"] == "tool" {
            return ["role": "user", "content": .string("<tool_response>\n\(text)\n</tool_response>")]
        }
        guard let calls = message["tool_calls"]?.array else { return message }
        let spellings = calls.map { call in
            let arguments = call["function"]?["arguments"]?.string.flatMap { try? JSON(parsing: $0) }
            return JSONCallSyntax.hermes.text(
                of: Call(name: call["function"]?["name"]?.string ?? "", arguments: arguments ?? [:]))
        }
        return ["role": "assistant", "content": .string(text + spellings.joined(separator: "\n"))]
    }

    /// Many templates refuse two messages of the user's in a row.
    private static func append(_ message: JSON, to messages: inout [JSON]) {
        guard message["role"] == "user", messages.last?["role"] == "user" else { return messages.append(message) }
        let contents = [messages.removeLast(), message].compactMap { $0["content"] }
        let texts = contents.compactMap(\.string)
        let parts: [JSON] = contents.flatMap { $0.array ?? [["type": "text", "text": $0]] }
        messages.append([
            "role": "user",
            "content": texts.count == contents.count ? .string(texts.joined(separator: "\n")) : .array(parts),
        ])
    }

    /// The schema of a call of any of these functions. One whose schema recurs is left to the session's validation.
    private static func call(of functions: [JSON]) -> JSON {
        let choices: [JSON] = functions.map { function in
            let arguments = function["parameters"].flatMap { $0.text().contains("\"$ref\"") ? nil : $0 }
            let properties: JSON = ["name": ["const": function["name"]], "arguments": arguments ?? ["type": "object"]]
            return [
                "type": "object", "properties": properties, "required": ["name", "arguments"],
                "additionalProperties": false,
            ]
        }
        return ["anyOf": .array(choices)]
    }

    private func defused(_ value: JSON) -> JSON {
        if let elements = value.array { return .array(elements.map(defused)) }
        if let members = value.object {
            return .object(JSON.Object(members.map { (defused($0), $0 == "image_url" ? $1 : defused($1)) }))
        }
        return value.string.map { .string(defused($0)) } ?? value
    }

    private func defused(_ text: String) -> String {
        let source = Array(text.utf8)
        var result: [UInt8] = []
        var isInMarker = false
        for (index, byte) in source.enumerated() {
            if !UTF8.isContinuation(byte), exchange(&isInMarker, with: false) { result += Self.joiner }
            if markers[byte]?.contains(where: source[index...].starts(with:)) == true { isInMarker = true }
            result.append(byte)
        }
        return String(decoding: result, as: UTF8.self)
    }
}
