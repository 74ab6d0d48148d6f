import TenonSDK
import TenonSupport

/// A conversation as plain steps: a line of thought, then a call and its result, or the answer.
struct StepPrompts {
    static let thoughtLabel: String = "Thought:"
    static let answerLabel: String = "Answer:"
    /// Only the examples have it. After them, a model may go on to make up the user's reply.
    static let userLabel: String = "User:"
    static let backgroundLabel: String = "Background:"
    static let unfitThought: String =
        "None of my tools is made for this. Unless it is general knowledge, I must say that I cannot tell."
    static let lastThought: String = "I can call no more tools, so I must say what I found, and what is not done."
    static let loopThought: String = "I cannot write a call for this, so I must say what the results show."

    private static let mostRivals: Int = 4

    /// The tools and the tasks are invented. They come first, so that every agent shares their place in the cache.
    private static let method: String = """
        You are an assistant with real tools. Work in steps. Each step is one short Thought, then either one Call or \
        the final Answer. Get everything about the user's own affairs from a tool, and never guess a value. Change \
        something only when the user asks you to. Answer in the user's language.

        Here are examples. The first use tools that you do not have: open_page, evaluate, get_tide, list_alarms and \
        drop_alarm.

        User: What would four tickets cost, going by zoo.example/prices?
        Thought: The price is on that page, so I must open it first.
        Call: open_page {"url": "zoo.example/prices"}
        Result: Parking: 6. Ticket: 27.
        Thought: The result gives 27 for one ticket. The question asks for four, which a tool must work out.
        Call: evaluate {"formula": "27 * 4"}
        Result: 108
        Thought: The result, 108, is what was asked for.
        Answer: Four tickets cost 108.

        User: Why is the sea salty?
        Thought: This is general knowledge, so I need no tool.
        Answer: Rivers wash salt from rocks into the sea, and it stays there when water evaporates.

        User: When is high tide at Obann?
        Thought: get_tide gives the time of high tide.
        Call: get_tide {"port": "Obann"}
        Result: Error: There is no such port. The ports are Oban and Wick.
        Thought: The error shows the right name, Oban, so I will correct the call.
        Call: get_tide {"port": "Oban"}
        Result: 06:12
        Thought: The result, 06:12, is what was asked for.
        Answer: High tide at Oban is at 06:12.
        User: And at Wick?
        Thought: No result so far is about Wick, so I must call again.
        Call: get_tide {"port": "Wick"}
        Result: 09:47
        Thought: The result, 09:47, is what was asked for.
        Answer: At Wick it is at 09:47.

        User: How warm is the water at Oban today?
        Thought: I need a temperature. get_tide gives only times, and no other tool is made for this.
        Answer: I have no tool that gives the water's temperature.

        \(background("The pool opens for a swim at six.", tools: ["list_alarms(): List the alarms that are set."]))
        User: I no longer need the alarms for the swim.
        Thought: The background says nothing of alarms, but list_alarms shows them. First I must see which they are.
        Call: list_alarms {}
        Result: a1 07:30 Tickets. a2 05:45 Swim. a3 05:50 Swim.
        Thought: The result shows a2 and a3. To do: drop_alarm for a2, then for a3.
        Call: drop_alarm {"id": "a2"}
        Result: Dropped.
        Thought: The result shows that a2 is gone. To do: drop_alarm for a3.
        Call: drop_alarm {"id": "a3"}
        Result: Dropped.
        Thought: The result shows that a3 is gone, so the task is done.
        Answer: I have removed the alarms at 05:45 and 05:50.

        User: Good evening! Give me a rhyme for rain.
        Thought: This is just chat, so I need no tool.
        Answer: Good evening! How about "lane"?
        """

    /// How SmolLM3 words its thoughts where it departs from the examples.
    static let habits: String = """
        Thought: The user is asking about the. I need to check the
        Thought: The user wants to know how many. I need to read the file
        Thought: The user wants to know the. I need to find the
        Thought: The user wants to know the, so I need to find the
        Thought: The error shows that the file does not exist. The user might have
        Thought: The background says that the. The user wants to
        Thought: The result shows that the. The user asked for the
        Thought: The result shows that the. I need to calculate the
        Thought: The result shows the, which is what was asked for.
        Answer:
        """

    let format: ChatFormat

    /// How the next thought starts. Left to itself, the model restates the question and overlooks what has just come back.
    static func lead(after last: Dialogue.Exchange) -> String {
        last.isLookup ? "The background says" : last.isFailure ? "The error" : "The result"
    }

    /// The prompt up to the model's next message.
    func prompt(for assignment: Assignment) throws -> TokenPrompt {
        let signatures = assignment.tools.map(\.signature).joined(separator: "\n")
        let tools = signatures.isEmpty ? "You can call no tool now." : "Your tools:\n\(signatures)"
        let common = String(
            paragraphs: Self.method, Self.examples(of: assignment.tools), "That ends the examples.", tools)
        let system = String(paragraphs: common, assignment.advice, assignment.dialogue.instructions)
        let turns = assignment.dialogue.questions.flatMap { question in
            // A lookup goes before the question. Shown as the model's own call, it leads the model to search on and on.
            let outputs = question.exchanges.filter(\.isLookup).map(\.output).joined(separator: "\n\n")
            let others = Self.rivals(ofLookupsAmong: assignment.tools, for: question.prompt).map(\.headline)
            let found = outputs.isEmpty ? "" : "\(Self.background(outputs, tools: others))\n\(Self.userLabel) "
            return [Message(.user, found + question.prompt + question.formatNote)]
                + question.steps.filter { !$0.exchanges.contains(where: \.isLookup) }.flatMap(Self.messages)
        }
        // A plugin's instructions may tell of the user's own data, so all before them is cached by itself.
        let stable = assignment.hasShortlist ? [Self.method] : [Self.method, common, system]
        return try format.prompt(
            [Message(.system, system)] + turns, thinks: assignment.reasoningLevel != nil,
            stable: stable.map { [Message(.system, $0)] })
    }

    /// The examples that come with some tools, but for any that calls another.
    private static func examples(of tools: [OfferedTool]) -> String {
        let usable = tools.flatMap(\.workedExamples).removingDuplicates(by: \.self).filter { example in
            example.steps.allSatisfy { step in tools.contains { $0.name == step.tool } }
        }
        func line(_ thought: String) -> String { thought.isEmpty ? "" : "\(thoughtLabel) \(thought)\n" }
        return usable.map { example in
            let lookups = example.steps.prefix { step in tools.contains { $0.isLookup && $0.name == step.tool } }
                .prefix(1)
            let steps = example.steps.dropFirst(lookups.count).map { step in
                let call = StepCallSyntax().text(of: Call(name: step.tool, arguments: step.arguments))
                return "\(line(step.thought))\(call)\nResult: \(step.output)\n"
            }
            return lookups.map { background($0.output) + "\n" }.joined() + "\(userLabel) \(example.prompt)\n"
                + steps.joined() + "\(line(example.thought))\(answerLabel) \(example.answer)"
        }
        .joined(separator: "\n\n")
    }

    private static func background(_ found: String, tools: [String] = []) -> String {
        "\(backgroundLabel)\n\(found)\n"
            + (tools.isEmpty ? "" : "\n[Tools that may fit better]\n\(tools.joined(separator: "\n"))\n")
    }

    /// Other plugins' tools that share long words with a message. With a lookup's result before it, a model forgets them.
    private static func rivals(ofLookupsAmong tools: [OfferedTool], for message: String) -> [OfferedTool] {
        let searched = tools.filter(\.isLookup).map(\.advice)
        let others = tools.filter { !$0.isLookup && ($0.advice.isEmpty || !searched.contains($0.advice)) }
        let words: [Substring] = message.split { !$0.isLetter }
        let scores = WordIndex(others.map { "\($0.name) \($0.description)" }).scores(
            for: words.filter { $0.count > 3 }.joined(separator: " "))
        return others.indices.filter { scores[$0] > 0 }.sorted { (scores[$1], $0) < (scores[$0], $1) }
            .prefix(mostRivals).map { others[$0] }
    }

    /// A thought is the last line of a step's reasoning. Any before it are a model's longer musings.
    private static func messages(for step: Dialogue.Step) -> [Message] {
        let thought = step.reasoning.split(whereSeparator: \.isNewline).last.map { "\(thoughtLabel) \($0)\n" } ?? ""
        guard !step.exchanges.isEmpty else {
            return step.text.isEmpty ? [] : [Message(.assistant, "\(thought)\(answerLabel) \(step.text)")]
        }
        let calls = step.exchanges.map { StepCallSyntax().text(of: $0.call) }
        let results = step.exchanges.map { "Result: \($0.report)" }
        return [
            Message(.assistant, thought + calls.joined(separator: "\n")),
            Message(.user, results.joined(separator: "\n")),
        ]
    }
}
