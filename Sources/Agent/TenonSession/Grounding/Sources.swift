import FoundationEssentials
import TenonJSON
import TenonSDK

/// What a conversation's instructions, prompts and results say, against which an answer's figures are checked.
///
/// The model's own thoughts, calls and earlier answers are no source.
struct Sources {
    private static let numberWords: [Substring] = [
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    ]
    /// A model can count this many lines of a result by eye.
    private static let mostCountedLines: Int = 12

    private var text: String = ""
    private var values: Set<Double> = [0, 1, 2]
    private var days: Set<CalendarDay> = []

    init(_ transcript: Transcript) {
        // Chat templates tell the model the date.
        add(Date.now.formatted(Date.ISO8601FormatStyle(timeZone: .current).year().month().day()))
        for tool in transcript.instructions?.toolDefinitions ?? [] {
            add("\(tool.name) \(tool.description) \(tool.advice)")
        }
        for entry in transcript {
            switch entry {
            case .instructions, .prompt: add(entry.text)
            default: break
            }
        }
        for (call, output) in transcript.completedCalls {
            let result = output.description
            // A figure that a tool only hands back is still the model's own.
            let echoes = Set(Figure.all(in: call.arguments.json.leaves.joined(separator: "\n")).map(\.text))
            add(result, without: echoes)
            let lines = min(result.split(whereSeparator: \.isNewline).count, Self.mostCountedLines)
            values.formUnion((0...lines).map(Double.init))
        }
    }

    /// The figures of an answer that nothing bears out, each once. Code blocks and the numbers of a list are passed over.
    func unsupportedFigures(in answer: String) -> [String] {
        let prose = answer.split(separator: "```", omittingEmptySubsequences: false).enumerated().filter {
            $0.offset % 2 == 0
        }
        .map(\.element).joined(separator: "\n").replacing(/(?m)^\s*\d{1,3}[.)]\s/, with: "")
        var seen: Set<String> = []
        return Figure.all(in: prose).filter { !supports($0) && seen.insert($0.text).inserted }.map(\.text)
    }

    private mutating func add(_ source: String, without echoes: Set<String> = []) {
        for figure in Figure.all(in: source) where !echoes.contains(figure.text) {
            text += figure.text.lowercased() + "\n"
            days.formUnion(figure.days)
            values.formUnion(([figure] + figure.parts).flatMap(\.amounts).map(\.value))
        }
        let words = Set(source.lowercased().split { !$0.isLetter })
        values.formUnion(Self.numberWords.indices.filter { words.contains(Self.numberWords[$0]) }.map(Double.init))
    }

    private func supports(_ figure: Figure) -> Bool {
        if !figure.days.isEmpty { return figure.days.contains { day in days.contains(where: day.matches) } }
        if figure.amounts.contains(where: supports) { return true }
        // A number with spaces in it may be two.
        if !figure.amounts.isEmpty, !figure.text.contains(" ") { return false }
        if hasWhole(figure.text.lowercased()) { return true }
        // A time, a range or a fraction stands or falls with its numbers, but a code must be there as it is.
        let isCode =
            figure.text.first?.isLetter == true || figure.text.drop { !$0.isLetter }.count(where: \.isDigit) > 2
        return !isCode && figure.parts.allSatisfy { $0.amounts.contains(where: supports) }
    }

    /// Whether a source has the text with no letter or digit beside it. `B52` is in `B52-7`, but `B5` is not in `B52`.
    private func hasWhole(_ figure: String) -> Bool {
        text.ranges(of: figure).contains { range in
            [text[..<range.lowerBound].last, text[range.upperBound...].first].allSatisfy { $0?.isWordPart != true }
        }
    }

    /// A share may be given as a percentage.
    private func supports(_ amount: Figure.Amount) -> Bool {
        values.contains { value in
            abs(value - amount.value) <= amount.tolerance
                || (value < 1 && abs(value * 100 - amount.value) <= amount.tolerance)
        }
    }
}

extension JSON {
    /// The strings and numbers in a value, as text.
    var leaves: [String] {
        (array ?? object?.values)?.flatMap(\.leaves) ?? [string ?? number?.description].compactMap(\.self)
    }
}
