import Glibc
import TenonEngine
import TenonGrammar

/// Leads SmolLM2 through one round of calls.
///
/// The model only ever learnt to write one list of calls for a question. So the calls of earlier rounds open that
/// list, and whether another is due is how likely the model is to go on with it.
struct CallPlanner {
    /// The least odds, as natural logarithms, at which a call is written.
    private enum Threshold {
        /// Against a refusal.
        static let firstCall: Double = -1
        /// Against ending a list whose results are not yet known.
        static let furtherCall: Double = -1
        /// Against ending a list whose results are known.
        static let nextRound: Double = -2
    }

    /// After this many rounds in a row have failed, the model is left to report that.
    private static let mostFailedRounds: Int = 2

    private let assignment: Assignment
    private let prompt: TokenPrompt
    private let generator: Generator
    private let element: Grammar

    private var tokenizer: any Tokenizer { generator.model.format.tokenizer }
    private var turn: Conversation.Turn { assignment.conversation.currentTurn }

    init(_ assignment: Assignment, prompt: TokenPrompt, generator: Generator) throws {
        self.assignment = assignment
        self.prompt = prompt
        self.generator = generator
        element = try JSONCallSyntax.element.grammar(for: assignment.tools, vocabulary: generator.model.vocabulary)
    }

    /// The calls to make now. There are none when it is time to answer.
    func calls() async throws -> [Call] {
        let failedRounds: Int = turn.replies.reversed().prefix { $0.exchanges.contains(where: \.isFailure) }.count
        if assignment.mayAnswer, failedRounds >= Self.mostFailedRounds { return [] }
        try generator.begin(prompt)
        let made: [Call] = turn.exchanges.map(\.call)
        var listed: [Call] = turn.exchanges.filter { !$0.isFailure }.map(\.call)
        var calls: [Call] = []
        var isDue: Bool = failedRounds > 0 || !assignment.mayAnswer
        while calls.count < Call.mostInRound {
            if !isDue {
                let least: Double =
                    listed.isEmpty ? Threshold.firstCall : calls.isEmpty ? Threshold.nextRound : Threshold.furtherCall
                guard try await odds(ofCallAfter: listed) >= least else { break }
            }
            let (call, goesOn) = try await write(after: listed)
            let isNew: Bool = !made.contains(call) && !calls.contains(call)
            guard isNew || (calls.isEmpty && !assignment.mayAnswer) else { break }
            calls.append(call)
            listed.append(call)
            isDue = goesOn
        }
        return calls
    }

    /// The logarithm of the odds that a call comes next.
    private func odds(ofCallAfter listed: [Call]) async throws -> Double {
        let list: String = SmolLMPrompts.list(listed)
        let going: [Token] = tokenizer.encode(list + ", {")
        guard !listed.isEmpty else {
            let chance: Double = try await generator.scores(after: prompt).logProbability(at: Int(going[0]))
            return chance - log1p(-exp(chance))
        }
        let ending: [Token] = tokenizer.encode(list + SmolLMPrompts.callsEnd)
        let fork: Int = min(going.commonPrefixLength(with: ending), going.count - 1, ending.count - 1)
        let scores: [Float] = try await generator.scores(after: prompt + Array(going[..<fork])).values
        return Double(scores[Int(going[fork])] - scores[Int(ending[fork])])
    }

    /// Writes a call with the comma or bracket after it, since one token often spans both.
    private func write(after listed: [Call]) async throws -> (call: Call, goesOn: Bool) {
        let (opening, lead) = listed.isEmpty ? ("", SmolLMPrompts.callsStart) : (SmolLMPrompts.list(listed) + ",", " ")
        let grammar: Grammar = .sequence([.literal(lead), element, .choice([",", .literal(SmolLMPrompts.callsEnd)])])
        let output: Generator.Output = try await generator.write(grammar, after: prompt + tokenizer.encode(opening))
        let goesOn: Bool = output.text.hasSuffix(",")
        let text: Substring = output.text.dropFirst(lead.count).dropLast(goesOn ? 1 : SmolLMPrompts.callsEnd.count)
        return (try JSONCallSyntax.element.call(from: String(text), tools: assignment.tools), goesOn)
    }
}
