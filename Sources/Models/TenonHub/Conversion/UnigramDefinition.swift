import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSupport

/// The `tokenizer.json` of a SentencePiece unigram model, which becomes the `tokenizer.*` keys of a GGUF file.
struct UnigramDefinition {
    let model: String
    let definition: JSONReader

    func metadata(vocabularySize: Int) throws -> [String: GGUFValue] {
        let json = definition.json
        let splitters: [JSON] = json["pre_tokenizer"]?["pretokenizers"]?.array ?? []
        let frame: [JSON] = json["post_processor"]?["single"]?.array ?? []
        guard json["model"]?["type"] == "Unigram", json["model"]?["byte_fallback"] != true, frame.count == 3,
            splitters.map({ $0["type"] }) == ["WhitespaceSplit", "Metaspace"], splitters[1]["replacement"] == "▁",
            splitters[1]["add_prefix_space"] == true || splitters[1]["prepend_scheme"] == "always",
            let characters = json["normalizer"]?["precompiled_charsmap"]?.string.flatMap({ Data(base64Encoded: $0) })
        else { throw TenonError(cannotConvertEncoder: model, feature: "a tokenizer unlike that of XLM-RoBERTa") }

        let entries = try definition.required("model").required("vocab").elements()
        let markers = Set(try definition.list("added_tokens").map { try $0.required("id").integer(Int.self) })
        guard entries.count <= vocabularySize else {
            throw TenonError(invalidModel: model, "it has \(entries.count) tokens for \(vocabularySize) embeddings")
        }
        var tokens: [(text: String, score: Float, kind: TokenKind)] = try entries.enumerated().map { index, entry in
            guard let pair = entry.json.array, let text = pair.first?.string, let score = pair.last?.double else {
                throw entry.fault("must be a piece and its score.")
            }
            return (text, Float(score), markers.contains(index) ? .control : .normal)
        }
        tokens += (entries.count..<vocabularySize).map { ("[PAD\($0)]", 0, .unused) }

        func marker(_ part: JSON) throws -> GGUFValue {
            guard
                let index = markers.first(where: {
                    tokens.indices.contains($0) && tokens[$0].text == part["SpecialToken"]?["id"]?.string
                })
            else { throw TenonError(invalidModel: model, "its texts do not stand between two of its markers") }
            return .integer(index)
        }
        let metadata: [String: GGUFValue] = try [
            "model": .string(UnigramTokenizer.name), "tokens": .strings(ByteStrings(tokens.map(\.text.utf8))),
            "scores": .floats(tokens.map(\.score)), "token_type": .integers(tokens.map(\.kind.rawValue)),
            "precompiled_charsmap": .bytes(Array(characters)), "add_space_prefix": .bool(true),
            "remove_extra_whitespaces": .bool(true), "add_bos_token": .bool(true), "add_eos_token": .bool(true),
            "bos_token_id": marker(frame[0]), "eos_token_id": marker(frame[2]),
            "unknown_token_id": .integer(definition.required("model").required("unk_id").integer()),
        ]
        return Dictionary(uniqueKeysWithValues: metadata.map { ("tokenizer.ggml.\($0)", $1) })
    }
}
