import Glibc
import TenonSupport

/// Chooses the next token. The same seed, settings and logits always give the same choices.
package struct Sampler: Sendable {
    private struct Candidate {
        var token: Token
        var weight: Float
    }

    /// Weights, beside the likeliest token's 1, above which to look for the top tokens in turn.
    private static let floors: [Float] = [1e-2, 1e-4, 1e-6]

    private let temperature: Float
    private let topK: Int?
    private let topP: Double?
    private let minP: Float
    private var penalties: Penalties
    private var generator: SeededGenerator

    /// - Parameters:
    ///   - temperature: Zero takes the likeliest token; higher values flatten the distribution.
    ///   - topK: Draws only among this many of the likeliest tokens.
    ///   - topP: Draws only among the fewest tokens whose probabilities reach this sum.
    ///   - minP: Draws only among the tokens that have this share of the likeliest one's probability.
    ///   - penalties: Count against the tokens that this sampler has chosen.
    ///   - seed: Fixes the draws.
    package init(
        temperature: Double = 0, topK: Int? = nil, topP: Double? = nil, minP: Double = 0,
        penalties: Penalties = Penalties(), seed: UInt64 = 0
    ) {
        self.minP = Float(minP)
        self.penalties = penalties
        self.temperature = Float(temperature)
        self.topK = topK.map { max($0, 1) }
        self.topP = topP.flatMap { $0 < 1 ? $0 : nil }
        generator = SeededGenerator(seed: seed)
    }

    /// Whether it always takes the token that the model scores highest.
    package var isGreedy: Bool { !draws && !penalties.areInForce }

    private var draws: Bool { temperature > 0 && topK != 1 }

    /// Picks a token, or returns `nil` when none is allowed and has a score.
    ///
    /// Token `t` is allowed when bit `t % 64` of `allowed[t / 64]` is set; without a mask, all are.
    package mutating func sample(_ logits: Logits, allowed: [UInt64]? = nil) -> Token? {
        let token = choose(penalties.applied(to: logits), allowed: allowed)
        if let token { penalties.record(token) }
        return token
    }

    private mutating func choose(_ logits: Logits, allowed: [UInt64]?) -> Token? {
        var best: Token?
        var peak = -Float.infinity
        logits.forEach(allowed: allowed) { token, score in
            if score > peak { (best, peak) = (token, score) }
        }
        guard best != nil, draws, peak.isFinite else { return best }

        var candidates: [Candidate] = []
        logits.forEach(allowed: allowed) { [temperature] token, score in
            let weight = expf((score - peak) / temperature)
            // Tokens below this are left out, as a million of them together would not be drawn once in a million.
            if weight > 1e-12 { candidates.append(Candidate(token: token, weight: weight)) }
        }
        let likeliest = narrowed(candidates)
        return draw(from: minP > 0 ? likeliest.filter { [minP] in $0.weight >= minP }[...] : likeliest) ?? best
    }

    private func narrowed(_ candidates: [Candidate]) -> ArraySlice<Candidate> {
        guard topK != nil || topP != nil else { return candidates[...] }
        let total = totalWeight(of: candidates[...])
        // Sorting the whole vocabulary takes longer than a small model's pass, so only a head that is large enough is sorted.
        let head: [Candidate]? = Self.floors.lazy.map { floor in candidates.filter { $0.weight >= floor } }.first {
            head in
            topK.map { head.count >= $0 } ?? (totalWeight(of: head[...]) >= (topP ?? 1) * total)
        }
        let likeliest = (head ?? candidates).sorted { $0.weight > $1.weight }.prefix(topK ?? .max)
        guard let topP else { return likeliest }
        var missing = topP * (topK == nil ? total : totalWeight(of: likeliest))
        let last = likeliest.firstIndex { candidate in
            missing -= Double(candidate.weight)
            return missing <= 0
        }
        return last.map { likeliest[...$0] } ?? likeliest
    }

    private mutating func draw(from candidates: ArraySlice<Candidate>) -> Token? {
        var remaining = Double.random(in: 0..<1, using: &generator) * totalWeight(of: candidates)
        return candidates.first { candidate in
            remaining -= Double(candidate.weight)
            return remaining < 0
        }?.token
    }

    private func totalWeight(of candidates: ArraySlice<Candidate>) -> Double {
        candidates.reduce(0) { $0 + Double($1.weight) }
    }
}

extension Logits {
    /// Visits the allowed tokens. A `while` over pointers keeps this quick in debug builds too.
    fileprivate func forEach(allowed: [UInt64]?, _ visit: (Token, Float) -> Void) {
        values.withUnsafeBufferPointer { buffer in
            guard let scores = buffer.baseAddress else { return }
            let count = buffer.count
            var index = 0
            while index < count {
                let token = candidates?[index] ?? Token(truncatingIfNeeded: index)
                if allowed?.hasBit(Int(token)) ?? true { visit(token, scores[index]) }
                index += 1
            }
        }
    }
}

extension [UInt64] {
    package func hasBit(_ index: Int) -> Bool {
        index / 64 < count && self[index / 64] >> UInt64(index % 64) & 1 == 1
    }
}
