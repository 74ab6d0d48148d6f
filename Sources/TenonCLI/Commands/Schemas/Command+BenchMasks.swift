import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonHub
import TenonJSON
import TenonSupport

extension Command {
    /// The smallest of the models that share the default model's vocabulary.
    private static let vocabularyModel: String = "smollm2-135m"
    private static let cases = Operand(
        "CASES.jsonl", #"Lines of {"schema": …, "tests": [{"text": …, "valid": …}]}, or - for standard input."#)
    private static let vocabulary = Flag(
        "model", "The model whose vocabulary is used. The default is \(vocabularyModel).", value: "MODEL")
    private static let explain = Flag("explain", "Say on standard error why each schema that does not pass fails.")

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
