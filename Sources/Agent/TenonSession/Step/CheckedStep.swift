import TenonSDK

/// One step for a caller that runs the tools itself. The model is asked again until its reply is valid and stands.
package struct CheckedStep: Sendable {
    /// An answer, or calls that all fit their schemas, with any words before them.
    package struct Reply: Sendable {
        package let text: String
        package let calls: [Transcript.ToolCall]
        package let wasCutOff: Bool
        /// Of all the tries.
        package let usage: LanguageModelSession.Usage
    }

    /// A guard tripped before the model wrote a reply that could be passed on.
    package struct Failure: Error, CustomStringConvertible {
        let tries: Int
        let fault: String

        package var description: String { "The model wrote no valid reply in \(tries) tries. \(fault)" }
    }

    private let step: Step
    private let guards: LoopGuards
    private let allowsParallelCalls: Bool

    package init(_ step: Step, guards: LoopGuards, allowsParallelCalls: Bool) {
        self.step = step
        self.guards = guards
        self.allowsParallelCalls = allowsParallelCalls
    }

    /// `onProgress` is told of each addition to the reasoning, and of the latest try's answer so far.
    package func run(continuing transcript: Transcript, onProgress: (_ reasoning: String, _ answer: String) -> Void)
        async throws -> Reply
    {
        var (step, transcript) = (step, transcript)
        var (ledger, review) = (GuardLedger(), Review())
        var usage = LanguageModelSession.Usage.zero
        var (tries, fault) = (0, "")
        while ledger.trip(guards) == nil {
            var reportedCount = 0
            func report(_ reply: ModelReply) {
                let reasoning = reply.reasoning.segments.text.utf8
                let addition = reasoning.dropFirst(exchange(&reportedCount, with: reasoning.count))
                onProgress(String(decoding: addition, as: UTF8.self), step.answer(in: reply) ?? "")
            }
            let result = try await step.run(continuing: transcript, onProgress: report)
            report(result.reply)
            tries += 1
            usage.add(result.reply.usage)
            ledger.generatedTokens = usage.output.totalTokenCount
            step.objection = try await review.objection(to: Proposal(result, of: step, guards: guards))
            guard step.objection == nil else { continue }
            switch result.outcome {
            case .answer(let text):
                if let schema = step.schema, !result.reply.wasCutOff, !step.stops.contains(where: text.contains) {
                    _ = try GeneratedContent(answer: text, under: schema, stop: .answered)
                }
                return Reply(text: text, calls: [], wasCutOff: result.reply.wasCutOff, usage: usage)
            case .calls(let written):
                let calls = written.prefix(allowsParallelCalls ? written.count : 1)
                guard let refusal = calls.compactMap(\.refusal).first else {
                    let text = step.answer(in: result.reply) ?? ""
                    return Reply(text: text, calls: calls.map(\.call), wasCutOff: false, usage: usage)
                }
                let round = calls.map {
                    ($0.call, $0.call.failure($0.refusal ?? "Not run, as another call was not valid. Make it again."))
                }
                transcript += [.toolCalls(.init(round.map(\.0)))] + round.map { .toolOutput($0.1) }
                ledger.record(round)
                fault = refusal
            case .brokenMode(let reminder):
                ledger.recordBrokenMode()
                step.objection = reminder
                fault = "It kept breaking the tool-calling mode."
            }
        }
        throw Failure(tries: tries, fault: fault)
    }
}
