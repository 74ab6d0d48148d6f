import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonHub
import TenonJSON
import TenonLocal
import TenonSupport

extension Command {
    static let models: [Command] = [pull, listModels, removeModel, benchEngine]

    private static let quantize = Flag(
        "quantize", "Quantize to q4_0, the default, or to q8_0, which is twice the size and closer to the original.",
        value: "TYPE")

    private static let pull = Command(
        name: "pull", summary: "Download a model, quantize it, and print the path of its GGUF file.",
        operands: [Operand("MODEL", Flag.modelForms + " The default is \(ModelStore.defaultModel).", count: .optional)],
        flags: [quantize, WarmUp.flag, .json],
        notes: """
            Aliases: \(ModelAlias.all.map(\.name).joined(separator: ", "))

            The default model comes with \(ModelStore.embeddingModel), which makes the embeddings for search by meaning.
            For a ready-made GGUF file, name its quantization: tenon pull OWNER/REPO:Q4_K_M
            HF_TOKEN opens gated repositories, and HF_ENDPOINT names a mirror. An interrupted download resumes.
            """
    ) { arguments in
        let quantization: Quantization? = try arguments.string(quantize).map { text in
            guard let known = Quantization(rawValue: text.uppercased()) else {
                throw TenonError(
                    .usage,
                    "--quantize takes q4_0 or q8_0. For a ready-made file, pull OWNER/REPO:\(text.uppercased()).")
            }
            return known
        }
        let model = arguments.operands.first ?? ModelStore.defaultModel
        let file = try await ModelStore().pullShowingProgress(model, quantization: quantization)
        _ = try GGUFFile(file)
        do {
            try await ModelStore().pullCompanion(of: model) { Console.progress($0.description) }
        } catch let error as TenonError {
            let name = ModelStore.embeddingModel
            Console.note(
                "Cannot pull \(name). \(error.message)\nUntil 'tenon pull \(name)' works, search is by words alone.")
        }
        if let usual = WarmUp.model(under: arguments), (try? ModelStore().installedFile(for: usual.description)) == file
        {
            await WarmUp.run(usual, plugins: WarmUp.usualPlugins)
        }
        if arguments.has(.json) { Console.print(json: ["path": .string(file.path)]) } else { Console.print(file.path) }
        return .done
    }

    private static let listModels = Command(
        name: "models", summary: "List the models that have been pulled.", flags: [.json]
    ) { arguments in
        let entries = ModelStore().entries
        guard !arguments.has(.json) else {
            Console.print(
                json: .array(
                    entries.map {
                        ["name": .string($0.name), "bytes": JSON($0.bytes), "path": .string($0.files[0].path)]
                    }))
            return .done
        }
        if entries.isEmpty {
            Console.note("No model has been pulled. 'tenon pull' fetches the default, \(ModelStore.defaultModel).")
        } else {
            Console.print(
                Table(rows: entries.map { [$0.name, $0.bytes.asByteSize, $0.files[0].path] }, numberColumns: [1]).text)
        }
        for (name, bytes) in ModelStore().unfinished {
            Console.note(
                "An unfinished pull of \(name) takes up \(bytes.asByteSize). Pull it again to continue, or remove it.")
        }
        return .done
    }

    private static let removeModel = Command(
        name: "models remove", summary: "Delete a model that was pulled.",
        operands: [Operand("MODEL", "A name that 'tenon models' lists. Without its ':QUANTIZATION', all of them go.")]
    ) { arguments in
        for url in try ModelStore().remove(arguments.operands[0]) { Console.print("Removed \(url.path)") }
        return .done
    }
}

extension ModelStore {
    func pullShowingProgress(_ model: String, quantization: Quantization? = nil) async throws -> URL {
        try await pull(
            model, quantization: quantization, progress: { Console.progress($0.description) },
            admit: { _ = try await $0.placement() })
    }
}

extension GGUFFile {
    /// Where this machine would run the model, and why. Throws if it cannot.
    func placement() async throws -> String {
        guard architecture != EncoderArchitecture.name else {
            return EngineKind.embedded.phrase(with: "for embeddings")
        }
        let choice = try await EngineChoice.of(self, under: .init())
        return choice.engine.phrase(with: choice.reason)
    }
}
