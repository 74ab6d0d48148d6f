import FoundationEssentials
import TenonEvaluations
import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSession

/// Puts each prompt of the case files to a model that has the plugin's tools, and scores it as `tenon eval` does.
struct PromptsCheck: Inspection {
    /// In tokens, so that a model that rambles does not hold up the report.
    private static let longestReply: Int = 2_048

    func reasonToSkip(_ subject: Subject) -> String? {
        let count = subject.caseFiles.flatMap(\.prompts).count
        guard count > 0 else { return "No case has a prompt." }
        return subject.harness.model == nil ? "To try \(count.counting("prompt")) on a model, pass --model MODEL." : nil
    }

    func steps(_ subject: Subject) -> [Step] {
        guard let model = subject.harness.model else { return [] }
        return subject.caseFiles.flatMap { file in
            file.prompts.map { prompt in Step { try await inspect(prompt, in: file, on: model, of: subject) } }
        }
    }

    /// The model's arguments are generated too, so they get no more rights than others.
    private func inspect(_ prompt: CaseFile.Prompt, in file: CaseFile, on model: any LanguageModel, of subject: Subject)
        async throws -> Outcome
    {
        let (manifest, trace) = (subject.manifest, Trace())
        let result = try await Trial.run(subject, after: file.calls(above: prompt.line, of: manifest)) { trial in
            try trial.scratch.furnish(with: prompt.files)
            let advice = await manifest.instructions(withholding: []) { tool in
                (try? await trial.call(tool, [:])).flatMap { $0.succeeded ? $0.text : nil }
            }
            let tools = manifest.tools.map {
                TrialTool(entry: $0, manifest: manifest, advice: advice, trial: trial, replies: prompt.replies)
            }
            let session = LanguageModelSession(
                model: model, tools: prompt.content.inlineTools ?? tools, instructions: prompt.content.instructions)
            session.guards = .forAgents
            session.trace = trace
            var options = GenerationOptions(maximumResponseTokens: Self.longestReply)
            options.seed = subject.harness.seed
            return try await prompt.content.run(in: session, options: options, metadata: [MetadataKey.toolOdds: true])
        }
        return outcome(of: result, for: prompt.content, named: "\(file.name), line \(prompt.line)", trace: trace)
    }

    private func outcome(of result: CaseResult, for source: Case, named name: String, trace: Trace) -> Outcome {
        let heading = "\(name): \(JSON.string(source.prompts.joined(separator: " ")).text().shortened(to: 100))"
        let confusions = source.confusions(in: result).map { $0.sentence(with: trace) }
        guard result.passed == false || result.error != nil else {
            guard source.isScored else {
                return Outcome(.untested, "\(heading) expects nothing. Add 'expected' or 'answer'.")
            }
            let detours = confusions.isEmpty ? [] : ["It got there by a detour."] + confusions
            return Outcome(failures: [], warnings: detours, summary: "\(heading) went as expected.")
        }
        let problems = result.error.map { [$0] } ?? confusions + ["Faults: \(result.faults.joined(separator: "; "))."]
        let course = result.calls.map { "Called: \(CaseResult.describe($0).shortened())" }
        let answer = result.answer.isEmpty ? [] : ["Answered: \(result.answer.excerpt(300))"]
        return Outcome(failures: problems + course + answer, summary: heading)
    }
}

/// A tool of the subject, as a model's session sees it.
private struct TrialTool: AdvisedTool {
    let entry: Manifest.Entry
    let manifest: Manifest
    let advice: String
    let trial: Trial
    let replies: [CannedReply]

    var name: String { entry.name }
    var description: String { entry.description }
    var parameters: GenerationSchema { GenerationSchema(document: entry.parameters.json) }
    var includesSchemaInInstructions: Bool { !entry.hidesSchema }
    var changesState: Bool { entry.changesState }
    var onlyReads: Bool { entry.onlyReads }
    var traits: ToolTraits { manifest.traits(of: name) }

    func call(arguments: GeneratedContent) async throws -> String {
        let result = try await trial.call(
            name, arguments.json, replies: replies, session: ToolEnvironment.current?.request)
        guard result.succeeded else { throw ToolFailure(result.text) }
        return result.text
    }
}
