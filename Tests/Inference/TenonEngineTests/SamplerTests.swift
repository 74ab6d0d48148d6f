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

    @Test func hasNoChoiceWithoutAScore() {
        #expect(Set(draws(Sampler(), from: logits, allowed: [0])) == [nil])
        #expect(Set(draws(Sampler(temperature: 1), from: Logits([.nan, -.infinity]))) == [nil])
    }
}
