import TenonSession
import TenonSupport

/// A first question's results without the steps that led to them, for the model to answer from.
///
/// After several steps a small model answers from its last thought, even where an earlier result says otherwise.
struct Findings {
    private static let method: String = """
        Answer the question briefly from what the tools gave, in the language of the question. If they do not tell, say so.
        """
    /// The most characters that are worth reading again.
    private static let mostLength: Int = 4_000
    /// A last result of no more characters than this, such as a sum, leaves nothing to overlook.
    private static let longestPlainResult: Int = 60

    private let assignment: Assignment
    private let results: [Dialogue.Exchange]

    /// There are none if the answer must tell of a change, or if no step came after the first that gave a result.
    init?(of assignment: Assignment, isPlainlyDone: Bool) {
        let question = assignment.dialogue.current
        guard assignment.dialogue.questions.count == 1, assignment.reasoningLevel == nil, assignment.changes.isEmpty,
            question.steps.drop(while: { $0.exchanges.allSatisfy(\.isFailure) }).count(where: { !$0.exchanges.isEmpty })
                > 1,
            let last = question.exchanges.last,
            !isPlainlyDone || last.output.count > Self.longestPlainResult
        else { return nil }
        self.assignment = assignment
        results = Self.distinctResults(of: question.exchanges)
        guard results.reduce(0, { $0 + $1.output.count }) <= Self.mostLength else { return nil }
    }

    private static func distinctResults(of exchanges: [Dialogue.Exchange]) -> [Dialogue.Exchange] {
        var results: [Dialogue.Exchange] = []
        for (index, var exchange) in exchanges.enumerated() {
            // A failure that its tool made up for later is no finding.
            if exchange.isFailure,
                exchanges[index...].contains(where: { !$0.isFailure && $0.call.name == exchange.call.name })
            {
                continue
            }
            // Short results may be the same by chance.
            if exchange.output.count > longestPlainResult,
                let twin = results.first(where: { $0.output == exchange.output })
            {
                guard twin.call != exchange.call else { continue }
                exchange.output = "The same as \(twin.call.inPython)."
            }
            results.append(exchange)
        }
        return results
    }

    func prompt(in format: ChatFormat) throws -> TokenPrompt {
        let used = assignment.tools.filter { tool in results.contains { $0.call.name == tool.name } }
        let system = Message(
            .system,
            String(paragraphs: String(advice: used.map(\.advice)), Self.method, assignment.dialogue.instructions))
        let found = results.map { "\($0.call.inPython) gave:\n\($0.report)\n\n" }.joined()
        return try format.prompt(
            [system, Message(.user, "\(found)Question: \(assignment.dialogue.current.prompt)")], stable: [[system]])
    }
}
