import TenonEngine
import TenonJSON
import TenonSupport

/// Chooses the tools to define in a prompt, when there are too many to define them all.
///
/// They are ranked by the words that they share with the question, and with the model's descriptions of what it needs.
struct Shortlist {
    /// How much of the end of a question is looked at, in characters.
    private static let questionLength: Int = 1000
    /// How many places go to the tools last called, and how many to those that the instructions name.
    private static let mostReserved: Int = 2

    let format: ChatFormat

    /// The most tools that need no choosing.
    private var size: Int { format.family.mostTools }

    /// Narrows the assignment's tools. They keep their order, so that equal choices make equal prompts.
    func narrow(_ assignment: inout Assignment, using generator: Generator) async throws {
        let (tools, dialogue) = (assignment.tools, assignment.dialogue)
        guard tools.count > size || (tools.count > 1 && isTooLong(tools)) else { return }
        let wanted = try await WantedTools.descriptions(in: assignment, using: generator)
        let index = ToolIndex(tools)
        let best = index.ranking(for: "\(dialogue.current.prompt.suffix(Self.questionLength)) \(wanted.first ?? "")")
        // The rankings take turns, since the question's words would drown those of a later step.
        let rankings: [[ToolIndex.Match]] = [best] + wanted.map(index.ranking)
        let ranked: [Int] = tools.indices.flatMap { place in
            rankings.compactMap { $0.dropFirst(place).first?.position }
        }
        // A follow-up question seldom names its subject again.
        let recent: [Int] = dialogue.questions.suffix(2).flatMap(\.exchanges).suffix(Self.mostReserved).compactMap {
            exchange in tools.firstIndex { $0.name == exchange.call.name }
        }
        let named: [Int] = (ranked + tools.indices).removingDuplicates(by: \.self).filter {
            tools[$0].isNamed(in: dialogue.instructions)
        }
        let reserved: [Int] = ranked.prefix(1) + recent + named.prefix(Self.mostReserved)
        let chosen = first(size / 3, of: reserved + ranked + tools.indices, in: tools)
        assignment.tools = chosen.map { tools[$0] }
        assignment.hasShortlist = true
        generator.note("the shortlist is \(assignment.tools.map(\.name).joined(separator: ", "))")
    }

    /// The first of some positions, as far as their tools' definitions have room, in the order of the tools.
    private func first(_ count: Int, of positions: [Int], in tools: [OfferedTool]) -> [Int] {
        var chosen: [Int] = []
        for index in positions where chosen.count < count && !chosen.contains(index) {
            if chosen.isEmpty || !isTooLong((chosen + [index]).map { tools[$0] }) { chosen.append(index) }
        }
        return chosen.sorted()
    }

    /// Whether definitions would take more than about half of the context, at three bytes to a token.
    private func isTooLong(_ tools: [OfferedTool]) -> Bool {
        tools.reduce(0) { $0 + $1.definition.text().utf8.count } / 3 > format.contextSize / 2
    }
}
