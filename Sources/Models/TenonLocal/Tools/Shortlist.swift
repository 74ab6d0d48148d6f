import TenonEngine
import TenonJSON

/// Chooses the tools to define in a prompt, when there are too many to define them all.
///
/// Shared words find most of them. The model adds one from a list of names, for a question that is worded otherwise.
struct Shortlist {
    /// The most names that the model chooses from.
    private static let longestList: Int = 150
    /// How much of the end of a question is looked at, in characters.
    private static let questionLength: Int = 1000

    let format: ChatFormat
    /// The most tools that need no choosing.
    let size: Int

    /// Narrows the assignment's tools. They keep their order, so that equal choices make equal prompts.
    func narrow(_ assignment: inout Assignment, using generator: Generator) async throws {
        let tools = assignment.tools
        guard tools.count > size || (tools.count > 1 && isTooLong(tools)) else { return }
        let question = String(assignment.dialogue.current.prompt.suffix(Self.questionLength))
        let ranking = WordIndex(tools.map(\.keywords)).ranking(for: question)
        let listed: [String] = ranking.prefix(min(Self.longestList, format.contextSize / 24)).sorted().map {
            tools[$0].name
        }
        let named: String? = try await name(
            among: listed, isStable: listed.count == tools.count, for: question,
            under: assignment.dialogue.instructions, using: generator)
        // A follow-up question seldom names its subject again.
        let recent: [String] = assignment.dialogue.questions.suffix(2).flatMap(\.exchanges).suffix(2).map(\.call.name)
        var chosen: [Int] = []
        for index in ([named] + recent).compactMap({ name in tools.firstIndex { $0.name == name } }) + ranking {
            guard chosen.count < size / 3 else { break }
            if !chosen.contains(index), chosen.isEmpty || !isTooLong((chosen + [index]).map { tools[$0] }) {
                chosen.append(index)
            }
        }
        assignment.tools = chosen.sorted().map { tools[$0] }
        assignment.hasShortlist = true
    }

    /// Whether definitions would take more than about half of the context, at three bytes to a token.
    private func isTooLong(_ tools: [OfferedTool]) -> Bool {
        tools.reduce(0) { $0 + $1.definition.text().utf8.count } / 3 > format.contextSize / 2
    }

    private func name(
        among names: [String], isStable: Bool, for question: String, under instructions: String,
        using generator: Generator
    )
        async throws -> String?
    {
        guard names.count > 1 else { return nil }
        let system = Message(
            .system,
            String(
                paragraphs: "Name the function that best serves the user's request.",
                "Functions: \(names.joined(separator: ", "))", instructions))
        let prompt: TokenPrompt =
            try format.prompt([system, Message(.user, question)], stable: isStable ? [[system]] : [])
            + format.tokenizer.encode("The best function is `")
        try generator.begin(prompt)
        return String(try await generator.choose(among: names.map { $0 + "`" }, after: prompt).dropLast())
    }
}

extension OfferedTool {
    /// The words by which it is found. Those of its name count twice.
    fileprivate var keywords: String {
        let properties: [String] = (parameters["properties"]?.object ?? [:]).map {
            "\($0.key) \($0.value["description"]?.string ?? "") \($0.value["enum"] ?? "")"
        }
        return ([name, name, description] + properties).joined(separator: " ")
    }
}
