import TenonJSON

/// The two conversations through which SmolLM2 sees one transcript.
///
/// It was trained to turn one question into calls and to chat, but never to read a result. So results reach it as
/// facts after the question, and only the first conversation says anything of tools.
struct SmolLMPrompts {
    static let callsStart: String = "<tool_call>["
    static let callsEnd: String = "]</tool_call>"

    /// It comes before the tools, so that every set of tools shares its place in the cache.
    private static let callingRole: String = """
        You are an expert at calling functions. Given a question and a set of tools, make one or more tool calls \
        that achieve its purpose. If none of the tools can be used, or the question lacks a required parameter, \
        say so.

        Write the calls in exactly this format, with no other text:
        \(callsStart){"name": "function_name", "arguments": {"argument": "value"}}, ...\(callsEnd)

        You have access to the following tools:
        """
    private static let answeringRole: String = "You are a helpful assistant. Answer directly and briefly."
    private static let requestForAnswer: String = "Answer my question in a sentence or more, from these results."
    /// Of an earlier turn's result, this much is shown to choose a call. This turn's results are shown whole.
    private static let glimpseLength: Int = 1200

    let format: ChatFormat
    let assignment: Assignment

    private var dialogue: Dialogue { assignment.dialogue }

    /// The prompt under which the model decides on calls and writes them.
    ///
    /// An earlier answer goes into the next question, because after a message in words the model writes another.
    func forCalls() throws -> TokenPrompt {
        let tools = "\n" + assignment.tools.map { $0.signature + "\n" }.joined()
        let system = Message(
            .system,
            String(paragraphs: "\(Self.callingRole)\n<tools>\(tools)</tools>", assignment.advice, dialogue.instructions)
        )
        var messages: [Message] = [system]
        var background = ""
        for turn in dialogue.questions.dropLast() {
            let answer = turn.answer.isEmpty ? "" : "The answer was: \(turn.answer)"
            if turn.exchanges.isEmpty {
                background = String(paragraphs: background, "Earlier I said: \(turn.prompt)\n\(answer)")
            } else {
                messages.append(Message(.user, String(paragraphs: background, turn.prompt)))
                messages.append(Message(.assistant, Self.list(turn.exchanges.map(\.call))))
                background = String(paragraphs: Self.facts(turn.exchanges, limit: Self.glimpseLength), answer)
            }
        }
        let turn = dialogue.current
        let facts = Self.facts(turn.exchanges)
        messages.append(Message(.user, String(paragraphs: background, turn.prompt, facts)))
        let role = Message(.system, Self.callingRole)
        return try format.prompt(messages, stable: assignment.hasShortlist ? [[role]] : [[role], [system]])
    }

    /// The prompt under which the model answers.
    func forAnswer() throws -> TokenPrompt {
        let system = Message(
            .system, dialogue.instructions.isEmpty ? Self.answeringRole : dialogue.instructions)
        var messages: [Message] = [system]
        for turn in dialogue.questions {
            let facts = Self.facts(turn.exchanges)
            let question = String(paragraphs: turn.prompt, facts, facts.isEmpty ? "" : Self.requestForAnswer)
            messages += [Message(.user, question + turn.formatNote), Message(.assistant, turn.answer)]
        }
        return try format.prompt(messages.dropLast(), stable: [[system]])
    }

    static func list(_ calls: [Call]) -> String {
        callsStart + calls.map(JSONCallSyntax.element.text).joined(separator: ", ") + callsEnd
    }

    private static func facts(_ exchanges: [Dialogue.Exchange], limit: Int = .max) -> String {
        exchanges.map { exchange in
            let output = exchange.report.prefix(limit) + (exchange.report.count > limit ? " […]" : "")
            return "Result of \(exchange.call.inPython): \(output)"
        }
        .joined(separator: "\n")
    }
}
