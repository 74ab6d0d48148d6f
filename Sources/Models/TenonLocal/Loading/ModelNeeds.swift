import FoundationEssentials
import TenonCPU
import TenonEngine
import TenonGGUF
import TenonHub
import TenonSession
import TenonTemplate

/// What a model's header says of how to run it.
struct ModelNeeds: Sendable {
    /// What the model cards of Qwen3 give, for files that do not.
    private static let qwen3Sampling = RecommendedSampling(temperature: 0.6, topK: 20, topP: 0.95)

    let name: String
    /// Why the embedded engine cannot run it, if that is so.
    let obstacle: TenonError?
    let family: Family
    /// Whether it takes the likeliest token unless the user says otherwise.
    let isGreedy: Bool
    private let template: String
    private let sampling: RecommendedSampling?

    /// Throws if the file is of a family that Tenon knows, and is damaged.
    init(_ file: GGUFFile) throws {
        name = file.name
        do {
            try CPUEngine.check(file)
            obstacle = nil
        } catch let error as TenonError where error.code == .unsupportedModel {
            obstacle = error
        }
        template = try file.chatTemplate() ?? ""
        family = .of(template: template)
        // The makers of reasoning models warn that greedy decoding loops. Steps were measured with it, and cut loops.
        let isQwen3 = file.architecture.hasPrefix("qwen3")
        let reasons = template.contains(Reasoning.opener)
        isGreedy = family.policy == .steps || !(isQwen3 || family.isForeign || reasons)
        sampling = isGreedy ? nil : RecommendedSampling(file) ?? (isQwen3 ? Self.qwen3Sampling : nil)
    }

    /// Whether Tenon can read its template, and knows its call format if it has one.
    var hasKnownFormat: Bool { !family.isForeign && (try? Template(template)) != nil }

    /// Fills in the model's own way to choose tokens, unless the options name one.
    func completing(_ options: GenerationOptions) -> GenerationOptions {
        guard options.samplingMode == nil, options.temperature == nil else { return options }
        var options = options
        if isGreedy { options.samplingMode = .greedy }
        guard let sampling else { return options }
        options.temperature = sampling.temperature
        let topK: Int? = options.tuning.isTopKOff ? nil : sampling.topK
        options.samplingMode =
            topK.map { .random(top: $0, seed: options.seed) }
            ?? sampling.topP.map { .random(probabilityThreshold: $0, seed: options.seed) }
            ?? .random(seed: options.seed)
        options.tuning.topP = options.tuning.topP ?? sampling.topP
        options.tuning.minP = options.tuning.minP ?? sampling.minP
        return options
    }
}
