import FoundationEssentials
package import TenonGGUF
import TenonJSON
import TenonSupport

/// How a model's makers say to sample from it.
package struct RecommendedSampling: Equatable, Sendable {
    /// The file in which a repository says so.
    static let fileName: String = "generation_config.json"

    package let temperature: Double
    package let topK: Int?
    package let topP: Double?
    package let minP: Double?

    /// Fails without a temperature above zero. Any other value that makes no sense counts as not given.
    package init?(temperature: Double?, topK: Int? = nil, topP: Double? = nil, minP: Double? = nil) {
        guard let temperature, temperature > 0, temperature <= 10 else { return nil }
        self.temperature = temperature
        self.topK = topK.flatMap { $0 > 0 ? $0 : nil }
        self.topP = topP.flatMap { $0 > 0 && $0 <= 1 ? $0 : nil }
        self.minP = minP.flatMap { $0 > 0 && $0 < 1 ? $0 : nil }
    }

    /// Reads the file's own keys, or else the repository's settings beside it.
    package init?(_ file: GGUFFile) {
        func value(_ key: String) -> GGUFValue? { file.metadata["general.sampling.\(key)"] }
        // Through its shortest spelling, so that 0.6 does not become 0.60000002.
        func number(_ key: String) -> Double? { value(key)?.float.flatMap { Double("\($0)") } }
        let beside = file.url.deletingLastPathComponent().appending(path: Self.fileName)
        guard
            let found = Self(
                temperature: number("temp"), topK: value("top_k")?.integer, topP: number("top_p"), minP: number("min_p")
            )
                ?? (try? TextFile(beside, limit: 1 << 20).json()).flatMap(Self.init(settings:))
        else { return nil }
        self = found
    }

    /// Reads the settings of `transformers`, which samples at a temperature of 1 unless they name one.
    init?(settings: JSON) {
        guard settings["do_sample"] == true else { return nil }
        self.init(
            temperature: settings["temperature"]?.double ?? 1, topK: settings["top_k"]?.int,
            topP: settings["top_p"]?.double, minP: settings["min_p"]?.double)
    }

    /// The keys that llama.cpp reads too.
    var metadata: [String: GGUFValue] {
        [
            "general.sampling.temp": .float(Float(temperature)), "general.sampling.top_k": topK.map(GGUFValue.integer),
            "general.sampling.top_p": topP.map { .float(Float($0)) },
            "general.sampling.min_p": minP.map { .float(Float($0)) },
        ].compactMapValues { $0 }
    }
}
