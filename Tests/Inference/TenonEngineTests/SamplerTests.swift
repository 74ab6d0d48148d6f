import Foundation
import TenonEngine
import Testing

@Suite struct SamplerTests {
    let logits = Logits([0.1, 0.6, 0.3].map(logf))

    func draws(_ sampler: Sampler, from logits: Logits, allowed: [UInt64]? = nil) -> [Token?] {
        var sampler = sampler
        return (0..<2000).map { _ in sampler.sample(logits, allowed: allowed) }
    }

    @Test func drawsInProportionAndRepeatably() {
        let tokens = draws(Sampler(temperature: 1, seed: 1), from: logits)
        #expect((1100..<1300).contains(tokens.count { $0 == 1 }) && (140..<260).contains(tokens.count { $0 == 0 }))
        #expect(tokens == draws(Sampler(temperature: 1, seed: 1), from: logits))
    }

    @Test func narrowsTheChoice() {
        #expect(Set(draws(Sampler(), from: logits)) == [1])
        #expect(Set(draws(Sampler(temperature: 1, topK: 2), from: logits)) == [1, 2])
        #expect(Set(draws(Sampler(temperature: 1, topP: 0.5), from: logits)) == [1])
        #expect(Set(draws(Sampler(temperature: 9), from: logits, allowed: [0b101])) == [0, 2])
        #expect(Set(draws(Sampler(), from: Logits([1, 2], candidates: [70, 900]), allowed: [0, 1 << 6])) == [70])
    }

    @Test func aFloorAndANucleusNarrowTheLikeliestFurther() {
        #expect(Set(draws(Sampler(temperature: 1, minP: 0.2), from: logits)) == [1, 2])
        #expect(Set(draws(Sampler(temperature: 1, topK: 2, topP: 0.65), from: logits)) == [1])
    }

    @Test(
        arguments: [
            (Penalties(presence: 1.5), [70, 80, 70, 70]), (Penalties(frequency: 1.25), [70, 80, 70, 90]),
            (Penalties(repetition: 4), [70, 80, 90, 70]), (Penalties(), [70, 70, 70, 70]),
        ] as [(Penalties, [Token?])])
    func penaltiesCountWhatWasChosen(penalties: Penalties, expected: [Token?]) {
        let sampler = Sampler(penalties: penalties)
        #expect(draws(sampler, from: Logits([3, 2, 1], candidates: [70, 80, 90])).starts(with: expected))
        #expect(sampler.isGreedy == (Set(expected).count == 1))
    }

    @Test func aLongTailCountsTowardTheNucleus() {
        // The best token has half of the weight, the next 100 a quarter, and the last 5,000 the rest.
        let logits = Logits(
            ([1] + [Float](repeating: 5e-3, count: 100) + [Float](repeating: 1e-4 / 1.01, count: 5000)).map(logf))
        func last(_ sampler: Sampler) -> Token { draws(sampler, from: logits).compactMap(\.self).max() ?? -1 }
        #expect(last(Sampler(temperature: 1, topP: 0.49)) == 0)
        #expect(last(Sampler(temperature: 1, topK: 3)) == 2)
        #expect((70..<82).contains(last(Sampler(temperature: 1, topP: 0.7))))
        #expect((2000..<3200).contains(last(Sampler(temperature: 1, topP: 0.9))))
    }

    @Test func hasNoChoiceWithoutAScore() {
        #expect(Set(draws(Sampler(), from: logits, allowed: [0])) == [nil])
        #expect(Set(draws(Sampler(temperature: 1), from: Logits([.nan, -.infinity]))) == [nil])
    }
}
