import TenonJSON
import TenonSupport

/// Ranks tools by the words that a text shares with their definitions, and with their plugins' instructions.
struct ToolIndex {
    /// A tool's position among those that were indexed, and how well it matches.
    struct Match {
        let position: Int
        let score: Double
    }

    /// Instructions name the user's files and tables, but say nothing of which of a plugin's tools is needed.
    private static let weightOfAdvice: Double = 0.5

    private let tools: [OfferedTool]
    private let advice: [String]
    private let definitionIndex: WordIndex
    private let adviceIndex: WordIndex

    init(_ tools: [OfferedTool]) {
        self.tools = tools
        advice = tools.map(\.advice).filter { !$0.isEmpty }.removingDuplicates(by: \.self)
        definitionIndex = WordIndex(tools.map(\.keywords))
        adviceIndex = WordIndex(advice)
    }

    /// All the tools, the best first. Equal ones stay in order.
    func ranking(for text: String) -> [Match] {
        let adviceScores = Dictionary(uniqueKeysWithValues: zip(advice, adviceIndex.scores(for: text)))
        return definitionIndex.scores(for: text).enumerated().map { position, score in
            Match(
                position: position,
                score: score + Self.weightOfAdvice * adviceScores[tools[position].advice, default: 0])
        }.sorted { ($1.score, $0.position) < ($0.score, $1.position) }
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
