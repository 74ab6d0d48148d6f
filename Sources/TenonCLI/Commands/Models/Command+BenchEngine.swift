import FoundationEssentials
import TenonCPU
import TenonEngine
import TenonGGUF
import TenonHub
import TenonJSON
import TenonLlama
import TenonSupport

extension Command {
    private static let timedEngine = Flag(
        "engine", "The engine to time. The default is the embedded one.", choices: ["embedded", "llama"])
    private static let promptTokens = Flag("prompt-tokens", "The length of the prompt. The default is 300.", value: "N")
    private static let runs = Flag("runs", "How many runs to take the best of. The default is 3.", value: "N")
    private static let kernels = Flag(
        "kernels", "Run the embedded engine on these instructions, rather than the fastest.",
        choices: InstructionSet.allCases.map(\.rawValue))

    static let benchEngine = Command(
        name: "bench engine", summary: "Time a prompt and then 40 single tokens, with no cache and no drafts.",
        flags: [.model, timedEngine, .threads, promptTokens, runs, kernels, .json]
    ) { arguments in
        let options = EngineOptions(threads: try arguments.number(.threads, in: 1...1024))
        let benchmark = EngineBenchmark(
            promptLength: try arguments.number(promptTokens, in: 1...1 << 20) ?? 300,
            runs: try arguments.number(runs, in: 1...100) ?? 3)
        let usesLlama = arguments.string(timedEngine) == "llama"
        let instructions: InstructionSet? = arguments.string(kernels).flatMap(InstructionSet.init)
        guard instructions == nil || !usesLlama else {
            throw TenonError(.usage, "--kernels is for the embedded engine.")
        }
        let store = ModelStore()
        let model = arguments.string(.model) ?? ModelStore().preferredModel
        let url: URL =
            if let installed = try store.installedFile(for: model) { installed } else {
                try await store.pullShowingProgress(model)
            }

        let report: EngineBenchmark.Report = try await offPoolCancellable { cancellation in
            let file = try GGUFFile(url)
            let engine: any Engine =
                usesLlama
                ? try Llama.load(file, options: options)
                : try CPUEngine(file, options: options, instructions: instructions)
            return try benchmark.run(on: engine, cancellation: cancellation)
        }
        let threads = try options.threadCount()
        if arguments.has(.json) {
            Console.print(json: [
                "prompt_tokens_per_s": JSON(report.promptSpeed), "generated_tokens_per_s": JSON(report.generationSpeed),
                "engine": .string(report.engine), "kernels": report.kernels.map(JSON.string), "threads": JSON(threads),
                "state_bytes": JSON(report.stateBytes),
            ])
        } else {
            Console.print(
                """
                Engine      \(report.engine)\(report.kernels.map { " (\($0))" } ?? ""), threads: \(threads)
                Prompt      \(report.promptSpeed) tokens/s
                Generation  \(report.generationSpeed) tokens/s
                """)
        }
        return .done
    }
}
