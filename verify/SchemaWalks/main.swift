// Takes random tokens from the masks of schemas, and prints each result as JSON. See schema-walks.sh.
import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport

let walksPerSchema: Int = 10

guard CommandLine.arguments.count == 3 else { throw TenonError(.usage, "usage: SchemaWalks CASES.jsonl MODEL.gguf") }
let cases = try TextFile(URL(filePath: CommandLine.arguments[1])).jsonLines()
let vocabulary = try BytePairTokenizer(GGUFFile(URL(filePath: CommandLine.arguments[2]))).vocabulary
let tokens = TokenIndex(count: vocabulary.count) { vocabulary.kind(of: $0) == .normal ? vocabulary.bytes(of: $0) : nil }
var walk = RandomWalk(tokens: tokens, seed: 1)

for (line, json) in cases {
    // A mask that is wider than its schema promises no valid value.
    guard let schema = json["schema"], let grammar = try? ValueGrammar(Schema(schema)), grammar.widenings.isEmpty else {
        continue
    }
    for _ in 0..<walksPerSchema {
        let bytes = try walk.text(from: Matcher(.value(grammar, .json), tokens: tokens))
        guard let text = String(validating: bytes, as: UTF8.self) else {
            throw TenonError(.invalidSchema, "A walk through the masks of line \(line) is not UTF-8.")
        }
        print(JSON.object(["id": json["id"] ?? JSON(line), "text": .string(text)]).text())
    }
}
