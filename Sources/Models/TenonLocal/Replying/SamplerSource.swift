import TenonEngine
import TenonSession
import TenonSupport

/// Makes a sampler for each generation of a request, all from the request's one seed.
struct SamplerSource {
    /// With only a temperature given, the long tail is cut off here. A hot model would otherwise seldom close a string.
    private static let defaultTopK: Int = 50

    private var temperature: Double = 0
    private var topK: Int?
    private var topP: Double?
    private let tuning: SamplingTuning
    private var seeds: SeededGenerator

    init(_ options: GenerationOptions) {
        tuning = options.tuning
        var seed: UInt64?
        switch options.samplingMode?.kind {
        case .greedy: break
        case .randomTopK(let count, let given): (temperature, topK, seed) = (options.temperature ?? 1, count, given)
        case .randomProbabilityThreshold(let sum, let given):
            temperature = options.temperature ?? 1
            topP = sum
            seed = given
        case nil: (temperature, topK) = (options.temperature ?? 0, Self.defaultTopK)
        }
        seeds = SeededGenerator(seed: seed ?? .random(in: 0 ... .max))
    }

    mutating func next() -> Sampler {
        let penalties = Penalties(
            presence: tuning.presencePenalty ?? 0, frequency: tuning.frequencyPenalty ?? 0,
            repetition: tuning.repetitionPenalty ?? 1)
        return Sampler(
            temperature: temperature, topK: topK, topP: tuning.topP ?? topP, minP: tuning.minP ?? 0,
            penalties: penalties, seed: seeds.next())
    }
}
