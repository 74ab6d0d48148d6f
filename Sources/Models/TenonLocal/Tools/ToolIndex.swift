import TenonJSON
import TenonSupport

/// Ranks tools by the words that a text shares with their definitions, and with their plugins' instructions.
struct ToolIndex {
    /// A tool's position among those that were indexed, and how well it matches.
    struct Match {
        let position: Int
        let score: Double
    }

    private let tools: [OfferedTool]
    private let advice: [String]
    /// The definitions, and then the instructions, so that a word is as rare in the one as in the other.
    private let index: WordIndex

    init(_ tools: [OfferedTool]) {
        self.tools = tools
        advice = tools.map(\.advice).filter { !$0.isEmpty }.removingDuplicates(by: \.self)
        index = WordIndex(tools.map(\.keywords) + advice)
    }

    /// The tools that share a word with a text, the best first. Equal ones stay in order.
    func ranking(for text: String) -> [Match] {
        let scores = index.scores(for: text)
        // Instructions name the user's files and tables, which no definition does.
        let adviceScores = Dictionary(uniqueKeysWithValues: zip(advice, scores.dropFirst(tools.count)))
        return tools.indices.map { Match(position: $0, score: scores[$0] + adviceScores[tools[$0].advice, default: 0]) }
            .filter { $0.score > 0 }
            .sorted { ($1.score, $0.position) < ($0.score, $1.position) }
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
