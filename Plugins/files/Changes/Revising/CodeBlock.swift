import TenonSDK

/// Text between Markdown's fences, on its way to the model and back.
enum CodeBlock {
    /// The fence is longer than any in the text, so that the text cannot end it.
    static func fenced(_ text: String) -> String {
        let longest = text.split { $0 != "`" }.map(\.count).max() ?? 0
        let fence = String(repeating: "`", count: max(longest + 1, 3))
        return "\(fence)\n\(text)\n\(fence)"
    }

    /// All between a reply's first fence and its last, less empty lines at the two ends.
    static func content(of reply: String, mayHoldFences: Bool) throws -> String {
        let lines = reply.split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" }
        let fences = lines.indices.filter { lines[$0].hasPrefix("```") }
        guard let first = fences.first, let last = fences.last,
            fences.count % 2 == 0 || mayHoldFences && lines[first].hasPrefix("````"),
            first < last, fences.count == 2 || mayHoldFences, lines[last].allSatisfy({ $0 == "`" || $0.isWhitespace })
        else { throw ToolFailure("Nothing was changed, as the new text did not come as one whole code block.") }
        var content = lines[first + 1..<last].drop { $0.allSatisfy(\.isWhitespace) }
        while content.last?.allSatisfy(\.isWhitespace) == true { content.removeLast() }
        return content.joined(separator: "\n")
    }
}
