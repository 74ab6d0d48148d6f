import TenonGrammar
import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSupport

/// Valid arguments for one tool. They depend on the seed and the tool alone, so that testing just that tool repeats them.
struct Inputs {
    private static let ordinaryCount: Int = 12

    private let tool: Manifest.Entry
    private let examples: [JSON]
    private let harness: PluginHarness

    init(for tool: Manifest.Entry, of subject: Subject) {
        self.tool = tool
        examples = subject.examples(of: tool).prefix(Self.ordinaryCount).map(\.arguments)
        harness = subject.harness
    }

    /// The author's examples, and then what a model might write.
    var ordinary: [JSON] { inputs(in: Array(repeating: .typical, count: Self.ordinaryCount) + [.smallest]) }

    /// The author's examples, and then values from the ends and corners of the schema.
    var all: [JSON] {
        let cycle: [ValueSampler.Style?] = [.typical, .smallest, .awkward, .largest, nil, .awkward, nil]
        return inputs(in: (0..<harness.sampleCount).map { cycle[$0 % cycle.count] })
    }

    /// A sample in each style, and a blend for each nil.
    private func inputs(in styles: [ValueSampler.Style?]) -> [JSON] {
        let sampler: ValueSampler? = try? ValueSampler(tool.parameters)
        var generator = SeededGenerator(seed: harness.seed)
        var samples: [JSON] = []
        for style in styles {
            let sample: JSON? =
                if let style { sampler?.sample(style, using: &generator) } else { blend(samples, using: &generator) }
            if let sample { samples.append(sample) }
        }
        var seen: Set<JSON> = []
        return (examples + samples).filter { tool.accepts($0) && seen.insert($0).inserted }
    }

    /// An example with one value from a sample, which gets past a tool's first checks where a whole sample would not.
    private func blend(_ samples: [JSON], using generator: inout SeededGenerator) -> JSON? {
        guard var members = (examples.isEmpty ? samples : examples).randomElement(using: &generator)?.object,
            let (key, value) = samples.randomElement(using: &generator)?.object?.randomElement(using: &generator)
        else { return nil }
        members[key] = value
        return .object(members)
    }
}

extension Manifest.Entry {
    /// Whether a host would pass these arguments on.
    func accepts(_ arguments: JSON) -> Bool { arguments.object != nil && parameters.violations(in: arguments).isEmpty }
}
