import Foundation
import ModelTestSupport
import TenonCPU
import TenonEngine
import TenonGGUF
import TenonSupport
import TestSupport
import Testing

/// The real minilm. The fixture holds some lines of verify/embeddings/cases.py, with the start of each vector.
@Suite(.serialized) struct EmbedderTests {
    struct Case: Decodable {
        let text: String
        let tokens: [Token]
        let vector: [Float]?
    }

    static let allCases = ProcessInfo.processInfo.environment["TENON_EMBEDDING_CASES"]

    let file: GGUFFile

    init() async throws { file = try GGUFFile(await TestModel.embedding()) }

    func cases(in url: URL) throws -> [Case] {
        try Data(contentsOf: url).split(separator: 0x0A).map { try JSONDecoder().decode(Case.self, from: $0) }
    }

    func cosine(_ left: [Float], _ right: [Float]) -> Float { zip(left, right).map(*).reduce(0, +) }

    @Test(arguments: InstructionSet.supported) func givesTheReferencesTokensAndVectors(instructions: InstructionSet)
        throws
    {
        let embedder = try CPUEmbedder(file, instructions: instructions)
        let cases = try cases(in: Repository.fixture("minilm.jsonl"))
        #expect(cases.count == 8)
        for (known, vector) in zip(cases, try embedder.vectors(for: cases.map(\.text))) {
            #expect([0] + embedder.tokenizer.encode(known.text) + [2] == known.tokens)
            #expect(Array(vector.prefix(32)).relativeError(from: known.vector ?? []) < 0.05, "\(known.text)")
        }
    }

    @Test(.enabled(if: allCases != nil, "verify/embeddings.sh runs this.")) func agreesWithTheReference() throws {
        let embedder = try CPUEmbedder(file)
        let cases = try cases(in: URL(filePath: Self.allCases ?? ""))
        let differing = cases.filter { [0] + embedder.tokenizer.encode($0.text) + [2] != $0.tokens }
        let embedded = cases.filter { $0.vector != nil }
        let cosines = zip(embedded, try embedder.vectors(for: embedded.map(\.text))).map { cosine($0.vector ?? [], $1) }
        print("\(cases.count - differing.count) of \(cases.count) texts have the same tokens.")
        print("The least cosine of \(cosines.count) vectors is \(cosines.min() ?? 0).")
        #expect(differing.prefix(10).map(\.text.debugDescription) == [])
        #expect(cosines.min() ?? 0 > 0.998)
    }

    @Test func aVectorDependsOnNeitherItsBatchNorTheThreads() throws {
        let texts = (1...12).map { String(repeating: "The tide turns at \($0). ", count: $0) }
        let alone = try CPUEmbedder(file, options: EngineOptions(threads: 1))
        let together = try CPUEmbedder(file, options: EngineOptions(threads: 3)).vectors(for: texts)
        #expect(try texts.flatMap { try alone.vectors(for: [$0]) } == together)
    }

    @Test func theEndOfALongTextCounts() throws {
        let start = String(repeating: "The ferry leaves the harbour at nine. ", count: 25)
        let end = String(repeating: "Knead the dough and bake it. ", count: 25)
        let vectors = try CPUEmbedder(file).vectors(for: [start, start + end, "How do I make bread?"])
        #expect(cosine(vectors[1], vectors[2]) > cosine(vectors[0], vectors[2]) + 0.2)
        #expect(abs(cosine(vectors[1], vectors[1]) - 1) < 0.001)
    }

    @Test func aMarkersSpellingStaysText() throws {
        #expect(try UnigramTokenizer(file).encode("<s></s><pad><mask>").allSatisfy { (4...250_000).contains($0) })
    }

    @Test func survivesADamagedTableOfCharacters() throws {
        let folder = try ScratchFolder()
        let sound = try file.required("tokenizer.ggml.precompiled_charsmap", \.bytes)
        var metadata = file.metadata.filter { $0.key.hasPrefix("tokenizer.") }
        metadata["tokenizer.ggml.tokens"] = .strings(ByteStrings(["<s>", "<pad>", "</s>", "<unk>", "▁"].map(\.utf8)))
        metadata["tokenizer.ggml.token_type"] = .integers([3, 3, 3, 3, 1])
        metadata["tokenizer.ggml.scores"] = .floats([0, 0, 0, 0, -1])
        var fuzzer = Fuzzer()
        var refused = 0
        for round in 0..<Fuzzer.rounds / 10 {
            metadata["tokenizer.ggml.precompiled_charsmap"] = .bytes(fuzzer.damaging(sound, within: 8 << (round % 8)))
            try GGUFWriter(metadata: metadata).write(to: folder["m.gguf"])
            do { _ = try UnigramTokenizer(GGUFFile(folder["m.gguf"])).encode("ﬁ e\u{301}\t９ 🌊") } catch { refused += 1 }
        }
        #expect(refused > 0)
    }

    @Test func eachKindOfModelRefusesTheOthersWork() async throws {
        #expect(#expect(throws: TenonError.self) { try CPUEngine(file) }?.message.contains("writes no text") == true)
        let writer = try GGUFFile(await TestModel.small())
        #expect(#expect(throws: TenonError.self) { try CPUEmbedder(writer) }?.message.contains("minilm") == true)
    }
}
