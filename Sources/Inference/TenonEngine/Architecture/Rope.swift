import Glibc
import TenonGGUF

/// Rotary position embedding: each pair of a head's values turns by its own angle for each position.
package struct Rope: Sendable {
    /// How a model stretches its positions past those that it was first trained on.
    package enum Scaling: Sendable {
        case none
        case linear(factor: Float)
        case yarn(factor: Float, originalContext: Int)
    }

    /// Which values of a head form a pair.
    package enum Layout: Sendable {
        /// Each even value and the next.
        case neighbours
        /// Each value of the first half and its like in the second, as in every checkpoint.
        case halves
    }

    /// Llama 3 stores its scaling in this tensor instead, as a divisor for each frequency.
    package static let divisorsTensor: String = "rope_freqs.weight"

    package var base: Float
    package var scaling: Scaling

    package init(base: Float, scaling: Scaling = .none) {
        self.base = base
        self.scaling = scaling
    }

    /// The angle, in radians, by which each pair turns from one position to the next.
    package func frequencies(headSize: Int) -> [Double] {
        let base = Double(base)
        let plain: [Double] = (0..<headSize / 2).map { pow(base, -2 * Double($0) / Double(headSize)) }
        switch scaling {
        case .none:
            return plain
        case .linear(let factor):
            return plain.map { $0 / Double(factor) }
        case .yarn(let factor, let originalContext):
            // Pairs that turned often within the original context keep their speed, and slow ones are stretched.
            func pair(turning turns: Double) -> Double {
                Double(headSize) * log(Double(originalContext) / (turns * 2 * .pi)) / (2 * log(base))
            }
            let first: Double = max(0, pair(turning: 32).rounded(.down))
            let last = min(Double(headSize - 1), pair(turning: 1).rounded(.up))
            return plain.enumerated().map { index, frequency in
                let stretched: Double = min(1, max(0, (Double(index) - first) / max(0.001, last - first)))
                return frequency * (1 - stretched + stretched / Double(factor))
            }
        }
    }

    /// What a turn multiplies a pair's length by.
    package var gain: Double {
        if case .yarn(let factor, _) = scaling, factor > 1 { 1 + 0.1 * log(Double(factor)) } else { 1 }
    }

    var isSound: Bool {
        guard base > 1, base.isFinite else { return false }
        return switch scaling {
        case .none: true
        case .linear(let factor): factor > 0 && factor.isFinite
        case .yarn(let factor, let originalContext): factor > 0 && factor.isFinite && originalContext > 0
        }
    }
}

extension Rope {
    init(_ file: GGUFFile, family: String) throws {
        self.init(base: try file.optional("\(family).rope.freq_base", \.float) ?? 10_000)
        let type = try file.optional("\(family).rope.scaling.type", \.string) ?? "linear"
        guard type != "none", let factor = try file.optional("\(family).rope.scaling.factor", \.float), factor != 0
        else { return }
        switch type {
        case "linear":
            scaling = .linear(factor: factor)
        case "yarn":
            let original =
                try file.optional("\(family).rope.scaling.original_context_length", \.integer)
                ?? file.required("\(family).context_length", \.integer)
            scaling = .yarn(factor: factor, originalContext: original)
        default:
            throw file.unsupported("the rope scaling \(type.quoted)")
        }
    }

    /// The keys, without the family's name before them.
    var metadata: [String: GGUFValue] {
        var result: [String: GGUFValue] = ["rope.freq_base": .float(base)]
        switch scaling {
        case .none:
            break
        case .linear(let factor):
            result["rope.scaling.type"] = .string("linear")
            result["rope.scaling.factor"] = .float(factor)
        case .yarn(let factor, let originalContext):
            result["rope.scaling.type"] = .string("yarn")
            result["rope.scaling.factor"] = .float(factor)
            result["rope.scaling.original_context_length"] = .integer(originalContext)
        }
        return result
    }
}
