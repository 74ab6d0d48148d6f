import TenonJSON
import TenonPlugins
import TenonSDK
import TenonSchema
import TenonSupport

/// Makes the calls of the worked examples, which a model will copy. A call that breaks its schema fails the load already.
struct GuidanceCheck: Inspection {
    func reasonToSkip(_ subject: Subject) -> String? {
        subject.manifest.workedExamples.isEmpty ? "It has no worked examples." : nil
    }

    func steps(_ subject: Subject) -> [Step] { [Step { try await inspect(subject) }] }

    private func inspect(_ subject: Subject) async throws -> Outcome {
        let examples = subject.manifest.workedExamples
        var failures: [String] = []
        for (number, example) in zip(1..., examples) {
            for step in example.steps {
                guard
                    let names = try subject.manifest.tool(named: step.tool).parameters.json["properties"]?.object?.keys
                else { continue }
                // An open schema allows more, but a model is held to the properties that it names.
                failures += (step.arguments.object?.keys ?? []).filter { !names.contains($0) }.map {
                    "Worked example \(number) gives \(step.tool) '\($0)', which is no parameter of it.\($0.suggestion(from: names))"
                }
            }
            // The data is invented, so an error is no fault.
            try await Trial.run(subject, after: example.steps.map { Call(tool: $0.tool, arguments: $0.arguments) }) {
                _ in
            }
        }
        let calls = examples.flatMap(\.steps).count.counting("call")
        return Outcome(
            failures: failures, summary: "It survived the \(calls) of \(examples.count.counting("worked example")).")
    }
}
