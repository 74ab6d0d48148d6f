import TenonEngine
import TenonJSON

/// What a model that is about to answer has left undone.
enum Reminder: Equatable {
    /// The user asked for a change, and no call has made it.
    case change
    /// Only the user's records could tell, and there has been no call.
    case look
    /// No tool, call or result has the word that the question is about.
    case search(String)

    private static let searchLead: String = "No result mentions"

    /// How the next thought starts.
    var lead: String {
        switch self {
        case .change: "The user asked for a change, and no call has made it yet. So I must"
        case .look: "This is about the user's own affairs, which my tools can show. So I will call"
        case .search(let word):
            "\(Self.searchLead) \(word), so I looked in the wrong place. I must search for \(word)"
        }
    }

    static func due(in assignment: Assignment, using generator: Generator) async throws -> Reminder? {
        if try await ChangeGate(assignment: assignment, generator: generator).isChangeOwed() { return .change }
        if let fit = ToolFit(assignment, generator: generator) {
            guard try await PrivateQuestion.isAsked(in: assignment, using: generator) else { return nil }
            return try await fit.reaches(0) ? .look : nil
        }
        // With few tools, it is too likely that none can reach the user's records.
        guard assignment.tools.count > ToolFit.mostTools, assignment.dialogue.questions.count == 1 else { return nil }
        let reminder: Reminder? =
            assignment.dialogue.current.exchanges.isEmpty
            ? .look : try await unseenKeyWord(in: assignment, using: generator).map(search)
        guard let reminder, try await PrivateQuestion.isAsked(in: assignment, using: generator) else { return nil }
        return reminder
    }

    private static func unseenKeyWord(in assignment: Assignment, using generator: Generator) async throws -> String? {
        guard mayHaveLookedAmiss(assignment, tokenizer: generator.model.format.tokenizer),
            let word = try await KeyWord.find(in: assignment, using: generator)
        else { return nil }
        // A word of a tool's name says what kind of thing is asked for, and its results need not repeat that.
        let texts =
            assignment.dialogue.current.exchanges.map { "\($0.call.inPython) \($0.output)" }
            + assignment.tools.map(\.name)
        return Evidence(texts.joined(separator: "\n")).contains(.string(word)) ? nil : word
    }

    /// Whether the model chose where to look by itself, and the right place would have a word of the question.
    ///
    /// A question with many rare words is in another language, and one with several figures brings its own facts.
    private static func mayHaveLookedAmiss(_ assignment: Assignment, tokenizer: any Tokenizer) -> Bool {
        let question = assignment.dialogue.current
        let rareWords = question.prompt.split { !$0.isLetter }.count {
            $0.count > 3 && tokenizer.encode(" " + $0.lowercased()).count > 1
        }
        let figures = question.prompt.split(separator: " ").count { $0.contains(where: \.isNumber) }
        let wentWhereTold = question.exchanges.contains { exchange in
            exchange.call.texts.contains { $0.count > 3 && $0.isQuoted(in: question.prompt) }
        }
        return rareWords <= 2 && figures < 2 && !wentWhereTold
            && assignment.changes.isEmpty
            && !question.steps.contains { $0.reasoning.contains(searchLead) }
    }
}
