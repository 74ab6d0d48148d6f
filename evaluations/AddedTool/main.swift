import Tenon
import TenonEvaluations

// The comparison in docs/evaluations.md. Usage: swift run AddedTool [MODEL]
let model = LocalLanguageModel(CommandLine.arguments.dropFirst().first ?? "smollm2-1.7b")
try await model.load()
let whole = try await AddedTool(model: model, forgetsEarlierTurns: false).run()
let transformed = try await AddedTool(model: model, forgetsEarlierTurns: true).run()
for (label, result) in [("whole history", whole), ("transformed  ", transformed)] {
    print(label, result.rows.map { $0.error != nil ? "!" : $0[AddedTool.usesTool]?.value == 1 ? "✔" : "✘" }.joined())
}
print(transformed.compared(with: whole, on: AddedTool.usesTool))
