package import TenonSDK

/// A tool whose output is the app's own instructions, of which a model must miss nothing.
package protocol InstructingTool: Tool {}

/// Shrinks a history that overflows the model's context: first to fewer turns, if allowed, then to shorter outputs.
struct ContextFitter {
    /// Tool outputs are not shortened below this to make a request fit.
    private static let shortestOutput: Int = 200

    private var windows: [ArraySlice<Transcript.Entry>]
    private var outputLimit: Int
    /// The tools whose outputs are never shortened.
    private let wholeTools: Set<String>

    init(_ history: [Transcript.Entry], mayDropTurns: Bool, outputLimit: Int, wholeTools: Set<String>) {
        self.wholeTools = wholeTools
        windows = mayDropTurns ? history.shrinkingWindows : [history[...]]
        self.outputLimit = outputLimit
    }

    var history: [Transcript.Entry] {
        windows[0].map { entry in
            if case .toolOutput(let output) = entry, wholeTools.contains(output.toolName) { return entry }
            return entry.shorteningOutput(to: outputLimit)
        }
    }

    /// Makes the history smaller, and returns false once it cannot be.
    mutating func shrink() -> Bool {
        if windows.count > 1 {
            windows.removeFirst()
            return true
        }
        outputLimit = min(outputLimit, windows[0].map(\.outputLength).max() ?? 0) / 2
        return outputLimit >= Self.shortestOutput
    }
}

extension Transcript.Entry {
    fileprivate var outputLength: Int { if case .toolOutput = self { text.unicodeScalars.count } else { 0 } }

    /// Keeps the beginning and end of a long tool output, and says what is missing between them.
    package func shorteningOutput(to limit: Int) -> Self {
        let length = outputLength
        let limit = max(limit, 0)
        guard length > limit else { return self }
        let head = String(text.unicodeScalars.prefix(limit - limit / 4))
        let tail = String(text.unicodeScalars.suffix(limit / 4))
        return replacingSegments(with: .init(text: "\(head)\n[… \(length - limit) characters left out …]\n\(tail)"))
    }
}
