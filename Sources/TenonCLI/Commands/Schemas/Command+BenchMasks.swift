import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonGrammar
import TenonHub
import TenonJSON
import TenonSchema
import TenonSupport

extension Command {
    /// The smallest of the models that share the default model's vocabulary.
    private static let vocabularyModel: String = "smollm2-135m"
    private static let cases = Operand(
        "CASES.jsonl", #"Lines of {"schema": …, "tests": [{"text": …, "valid": …}]}, or - for standard input."#)
    private static let vocabulary = Flag(
        "model", "The model whose vocabulary is used. The default is \(vocabularyModel).", value: "MODEL")
    private static let explain = Flag("explain", "Say on standard error why each schema that does not pass fails.")
    private static let walks = Flag("walks", "How many walks to take for each schema. The default is 5.", value: "N")

    static let benchMasks = Command(
        name: "bench masks", summary: "Check and time the token masks of schemas, against labelled texts.",
        operands: [cases], flags: [vocabulary, explain, .json]
    ) { arguments in
        let cases = try await SchemaCase.read(TextFile(operand: arguments.operands[0]))
        var benchmark = MaskBenchmark(try await tokenizer(for: arguments))
        for testCase in cases {
            try Task.checkCancellation()
            if let reason = benchmark.run(testCase), arguments.has(explain) { Console.note("\(testCase.id) \(reason)") }
        }
        if arguments.has(.json) {
            Console.print(json: benchmark.report)
        } else {
            for (name, value) in benchmark.report.object ?? [:] {
                let figures: String? = value.object?.map { "\($0.key) \($0.value)" }.joined(separator: ", ")
                Console.print(name + String(repeating: " ", count: 18 - name.count) + (figures ?? value.description))
            }
        }
        return .done
    }

    static let benchWalks = Command(
        name: "bench walks", summary: "Take random tokens from the masks of schemas, and print each result as JSON.",
        operands: [cases], flags: [vocabulary, walks, .seed],
        notes: "It skips the schemas that 'bench masks' refuses, and fails if a walk cannot be completed."
    ) { arguments in
        let count = try arguments.number(walks, in: 1...1_000_000) ?? 5
        let seed = try arguments.number(.seed, in: 0...UInt64.max) ?? 0
        let cases = try await SchemaCase.read(TextFile(operand: arguments.operands[0]))
        let index = TokenIndex(try await tokenizer(for: arguments).vocabulary)
        var walk = RandomWalk(tokens: index, seed: seed)
        for testCase in cases {
            guard let grammar = try? ValueGrammar(Schema(testCase.schema)), grammar.widenings.isEmpty else { continue }
            for _ in 0..<count {
                try Task.checkCancellation()
                let text = try walk.text(of: grammar, tokens: index, id: testCase.id)
                Console.print(json: ["id": testCase.id, "text": .string(text)])
            }
        }
        return .done
    }

    private static func tokenizer(for arguments: Arguments) async throws -> BytePairTokenizer {
        let store = ModelStore()
        let model = arguments.string(vocabulary)
        // The default model has the same vocabulary, which spares its users a download.
        let installed: URL? = try (model.map { [$0] } ?? [vocabularyModel, ModelStore.defaultModel]).lazy
            .compactMap(store.installedFile).first
        let url: URL =
            if let installed { installed } else {
                try await store.pullShowingProgress(model ?? vocabularyModel)
            }
        return try BytePairTokenizer(GGUFFile(url))
    }
}

extension RandomWalk {
    fileprivate mutating func text(of grammar: ValueGrammar, tokens: TokenIndex, id: JSON) throws(TenonError) -> String
    {
        let problem: String
        do {
            let bytes = try text(from: Matcher(.value(grammar, .json), tokens: tokens))
            if let text = String(validating: bytes, as: UTF8.self) { return text }
            problem = "its text is not UTF-8"
        } catch {
            problem = "\(error)"
        }
        throw TenonError(.invalidSchema, "A walk through the masks of \(id) failed: \(problem).")
    }
}
