import TenonEngine
import TenonGrammar
import TenonSupport

/// How a family of models spells one call.
protocol CallSyntax: Sendable {
    /// Whether a message may hold several calls, with a line break between them.
    var allowsParallelCalls: Bool { get }

    /// The text that starts a call, and where in a message it may come.
    var opening: Prose.Stop { get }

    /// Beginnings by which a call is told from a structured answer.
    func openers(of tools: [OfferedTool]) -> [String]

    /// The whole of one call of any of the tools.
    func grammar(for tools: [OfferedTool], vocabulary: Vocabulary) throws -> Grammar

    /// Reads text that the grammar accepted. The call ends where the text does, so no closing marker is searched for.
    func call(from text: String, tools: [OfferedTool]) throws -> Call
}

extension CallSyntax {
    func openers(of tools: [OfferedTool]) -> [String] { opening.texts }
}

extension Grammar {
    /// Text of the host's own, in which a marker's spelling stands for the marker.
    init(trusted text: String, vocabulary: Vocabulary) {
        self = .sequence(
            vocabulary.split(trusted: text).map {
                switch $0 {
                case .text(let text): .literal(text)
                case .marker(let marker): .token(marker)
                }
            })
    }
}

extension TenonError {
    /// Reports output that a call's grammar accepted and its reader does not, such as a value nested too deeply.
    init(unreadableCall text: String) {
        self.init(.invalidInput, "The model wrote a call that cannot be read: \(text.prefix(200))")
    }
}
