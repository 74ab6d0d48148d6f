import TenonEngine
import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport

/// Feeds each case's texts through its masks, which alone decide, and times them.
///
/// Every schema starts cold, and every token gets a full mask, copied to the caller's buffer.
struct MaskBenchmark {
    enum Verdict: String, CaseIterable {
        case passing, refused
        case validRejected = "valid_rejected"
        case invalidAccepted = "invalid_accepted"
    }

    private let tokenizer: any Tokenizer
    private let index: TokenIndex
    private var buffer: [UInt64] = []
    private var verdicts: [Verdict] = []
    private var compileTimes: [Duration] = []
    private var maskTimes: [Duration] = []

    init(_ tokenizer: any Tokenizer) {
        self.tokenizer = tokenizer
        let vocabulary = tokenizer.vocabulary
        index = TokenIndex(count: vocabulary.count) {
            vocabulary.kind(of: $0) == .normal ? vocabulary.bytes(of: $0) : nil
        }
    }

    var report: JSON {
        let counts = Verdict.allCases.map { verdict in (verdict.rawValue, JSON(verdicts.count { $0 == verdict })) }
        let times = [("compile_us", Self.spread(of: compileTimes)), ("mask_us", Self.spread(of: maskTimes))]
        return .object(JSON.Object([("schemas", JSON(verdicts.count))] + counts + times))
    }

    /// Runs a case, and says why if it does not pass.
    mutating func run(_ testCase: SchemaCase) -> String? {
        let (verdict, reason) = judge(testCase)
        verdicts.append(verdict)
        return reason.map { "\(verdict.rawValue): \($0)" }
    }

    private mutating func judge(_ testCase: SchemaCase) -> (Verdict, reason: String?) {
        let start: ContinuousClock.Instant = .now
        let grammar: ValueGrammar
        do {
            grammar = try ValueGrammar(Schema(testCase.schema))
        } catch {
            return (.refused, error.message)
        }
        if let widening = grammar.widenings.first { return (.refused, widening.description) }
        let matcher = Matcher(.value(grammar, .json), tokens: index)
        compileTimes.append(.now - start)

        let wrong = testCase.tests.filter { accepts($0.text, from: matcher) != $0.isValid }
        if let test = wrong.first(where: { !$0.isValid }) { return (.invalidAccepted, test.text) }
        return wrong.isEmpty ? (.passing, nil) : (.validRejected, wrong[0].text)
    }

    private mutating func accepts(_ text: String, from start: Matcher) -> Bool {
        var matcher = start
        for token in tokenizer.encode(text) {
            let start: ContinuousClock.Instant = .now
            buffer.replaceSubrange(buffer.indices, with: matcher.mask)
            let isAllowed = buffer[Int(token) / 64] >> (token % 64) & 1 == 1 && matcher.advance(token)
            maskTimes.append(.now - start)
            guard isAllowed else { return false }
        }
        return matcher.isComplete
    }

    /// In microseconds.
    private static func spread(of times: [Duration]) -> JSON {
        guard !times.isEmpty else { return .null }
        func rounded(_ time: Duration) -> JSON { JSON((time.seconds * 1e7).rounded() / 10) }
        let sorted = times.sorted()
        return [
            "mean": rounded(times.reduce(.zero, +) / times.count), "p50": rounded(sorted[(times.count - 1) / 2]),
            "p99": rounded(sorted[(times.count - 1) * 99 / 100]),
        ]
    }
}
