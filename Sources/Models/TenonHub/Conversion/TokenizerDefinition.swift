import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSupport

/// The elements of `tokenizer.ggml.token_type`.
enum TokenKind: Int {
    case normal = 1
    case control = 3
    case userDefined = 4
    case unused = 5
}

/// A checkpoint's tokenizer files, which become the `tokenizer.*` keys of a GGUF file.
struct TokenizerDefinition {
    let model: String
    /// `tokenizer.json`
    let definition: JSONReader
    /// `tokenizer_config.json`
    let settings: JSONReader?
    /// `config.json`
    let modelSettings: JSONReader
    /// `chat_template.jinja`
    let template: String?
    /// The template for conversations with tools, if that is a file of its own.
    var toolTemplate: String?
    var generationSettings: JSONReader?

    func metadata(vocabularySize: Int) throws -> [String: GGUFValue] {
        // Text is seldom in any form but NFC, so that normalizer alone can be done without.
        if let kind = Self.steps(of: definition["normalizer"]?.json, key: "normalizers").map({
            $0["type"]?.string ?? ""
        }).first(where: { $0 != "NFC" }) {
            throw TenonError(cannotConvert: model, feature: "the normalizer \(kind.quoted)")
        }
        let preTokenizer = try preTokenizer()
        let tokens = try tokens(count: vocabularySize)
        let merges: [String] = try definition.required("model").required("merges").elements().map { merge in
            try merge.json.string ?? merge.elements().map { try $0.string() }.joined(separator: " ")
        }
        var metadata: [String: GGUFValue] = [
            "model": .string("gpt2"), "pre": .string(preTokenizer.rawValue),
            "tokens": .strings(ByteStrings(tokens.map(\.text.utf8))),
            "token_type": .integers(tokens.map(\.kind.rawValue)), "merges": .strings(ByteStrings(merges.map(\.utf8))),
        ]
        for role in ["bos", "eos"] {
            let named: String? = settings?["\(role)_token"].flatMap { $0.json.string ?? $0.json["content"]?.string }
            let numbered: Int? = modelSettings["\(role)_token_id"].flatMap { $0.json.int ?? $0.json.array?.first?.int }
            if let index = tokens.firstIndex(where: { $0.text == named }) ?? numbered, tokens.indices.contains(index) {
                metadata["\(role)_token_id"] = .integer(index)
            }
        }
        let ends = try generationSettings?["eos_token_id"]?.oneOrMore().map { try $0.integer(Int.self) } ?? []
        let others = ends.filter { tokens.indices.contains($0) && $0 != metadata["eos_token_id"]?.integer }
        guard others.count <= 2 else {
            throw TenonError(cannotConvert: model, feature: "more than three tokens that end a reply")
        }
        for (role, index) in zip(["eot", "eom"], others) { metadata["\(role)_token_id"] = .integer(index) }
        metadata["add_bos_token"] = .bool(try settings?["add_bos_token"]?.bool() ?? addsLeadingToken)
        return Dictionary(uniqueKeysWithValues: metadata.map { ("tokenizer.ggml.\($0)", $1) } + templates())
    }

    /// A model may have more rows than its tokenizer has tokens, and each needs a unique name.
    private func tokens(count: Int) throws -> [(text: String, kind: TokenKind)] {
        var tokens: [(text: String, kind: TokenKind)] = (0..<count).map { ("[PAD\($0)]", .unused) }
        func place(_ text: String, _ kind: TokenKind, at index: Int?) throws {
            guard let index, tokens.indices.contains(index) else {
                throw TenonError(invalidModel: model, "the token \(text.quoted) is not among its \(count) embeddings")
            }
            tokens[index] = (text, kind)
        }
        for (text, index) in try definition.required("model").required("vocab").object() {
            try place(text, .normal, at: index.int)
        }
        for added in try definition["added_tokens"]?.elements() ?? [] {
            let kind: TokenKind = try added["special"]?.bool() == true ? .control : .userDefined
            try place(added.required("content").string(), kind, at: added["id"]?.json.int)
        }
        return tokens
    }

    /// Recognizes the steps that cut text into words, which GGUF records by name.
    private func preTokenizer() throws -> PreTokenizer {
        let steps: [String] = Self.steps(of: definition.json["pre_tokenizer"], key: "pretokenizers").map { step in
            switch step["type"]?.string {
            case "ByteLevel" where step["add_prefix_space"] != true: step["use_regex"] == false ? "bytes" : "words"
            case "Digits" where step["individual_digits"] == true: "digits"
            default: step["pattern"]?["Regex"]?.string ?? ""
            }
        }
        func pattern(digits: String) -> String {
            #"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\#(digits)| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"#
        }
        let known: [[String]: PreTokenizer] = [
            ["words"]: .gpt2, ["digits", "words"]: .smolLM, [pattern(digits: #"\p{N}"#), "bytes"]: .qwen2,
            [pattern(digits: #"\p{N}{1,3}"#), "bytes"]: .llama3,
        ]
        guard definition.json["model"]?["type"] ?? "BPE" == "BPE", let match = known[steps] else {
            throw TenonError(
                cannotConvert: model, feature: "a tokenizer unlike those of GPT-2, SmolLM, Qwen and Llama 3")
        }
        return match
    }

    private var addsLeadingToken: Bool {
        Self.steps(of: definition.json["post_processor"], key: "processors")
            .contains { $0["single"]?.array?.first?["SpecialToken"] != nil }
    }

    private func templates() -> [(String, GGUFValue)] {
        let stored: JSON? = settings?.json["chat_template"]
        func template(named name: JSON) -> String? { stored?.array?.first { $0["name"] == name }?["template"]?.string }
        let templates: [String: String?] = [
            "tokenizer.chat_template": self.template ?? stored?.string ?? template(named: "default"),
            "tokenizer.chat_template.tool_use": toolTemplate ?? template(named: "tool_use"),
        ]
        return templates.compactMap { key, text in text.map { (key, .string($0)) } }
    }

    private static func steps(of stage: JSON?, key: String) -> [JSON] {
        stage.map { $0[key]?.array ?? [$0] } ?? []
    }
}
