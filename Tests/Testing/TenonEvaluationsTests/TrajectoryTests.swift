import TenonEvaluations
import TenonSession
import Testing

@Suite struct TrajectoryTests {
    /// Whether the calls pass, and the share of the expectations that they meet.
    func score(_ expectation: TrajectoryExpectation, _ calls: [(String, String)]) throws -> [Double?] {
        let entry = Transcript.Entry.toolCalls(
            .init(
                try calls.map { Transcript.ToolCall(id: "", toolName: $0, arguments: try GeneratedContent(json: $1)) }))
        return try ToolCallEvaluator(allPass: Metric("all"), percentagePass: Metric("share"))
            .metrics(
                subject: ModelSubject(value: "", transcript: [entry].structuredTranscript),
                input: ModelSample<String>(prompt: "", expectations: expectation)
            ).map(\.value)
    }

    func score(_ expectation: TrajectoryExpectation, _ names: String) throws -> [Double?] {
        try score(expectation, names.map { (String($0), "{}") })
    }

    let a = ToolExpectation("a")
    let b = ToolExpectation("b")
    let c = ToolExpectation("c")
    let d = ToolExpectation("d")

    @Test(
        arguments: [("abcd", 1, 1), ("axcbxd", 1, 1), ("dabcd", 1, 1), ("bacd", 0, 0.75), ("bcd", 0, 0.75), ("", 0, 0)]
            as [(String, Double, Double)])
    func stepsKeepTheirOrder(calls: String, passes: Double, share: Double) throws {
        #expect(try score(.init(ordered: [a, .anyOrder([b, c]), d]), calls) == [passes, share])
    }

    @Test func noCallCountsTwice() throws {
        #expect(try score(.init(ordered: [a], unordered: [a]), "a") == [0, 0.5])
        #expect(try score(.init(ordered: [a], unordered: [a]), "aa") == [1, 1])
    }

    @Test func unwantedCallsFail() throws {
        #expect(try score(.init(unordered: [a], allowsAdditionalToolCalls: false), "ab") == [0, 1])
        #expect(try score(.init(unordered: [a], disallowed: [b]), "ab") == [0, 0.5])
        #expect(try score(.init(unordered: [a], disallowed: [b]), "ac") == [1, 1])
    }

    @Test(arguments: [false, true]) func aLenientExpectationGivesWay(isOrdered: Bool) throws {
        let strict = ToolExpectation("a", arguments: [.exact(argumentName: "n", value: 1)])
        let expectation: TrajectoryExpectation =
            isOrdered ? .init(ordered: [a], unordered: [strict]) : .init(unordered: [a, strict])
        #expect(try score(expectation, [("a", #"{"n": 1.0}"#), ("a", #"{"n": 2}"#)]) == [1, 1])
    }

    static let matchers: [(ArgumentMatcher, good: String, bad: String)] = [
        (.exact(argumentName: "x", value: true), "true", "1"),
        (.oneOf(argumentName: "x", allowedValues: ["a", 2]), "2", #""2""#),
        (.range(argumentName: "x", minimum: 1, maximum: 2), "2", "2.1"),
        (.pattern(argumentName: "x", regex: "^[0-9]+$"), #""12""#, #""1a""#),
        (.contains(argumentName: "x", substring: "ba"), #""Oban""#, #""Wick""#),
        (.hasPrefix(argumentName: "x", prefix: "O"), #""Oban""#, #""nO""#),
        (.hasSuffix(argumentName: "x", suffix: "n"), #""Oban""#, #""nO""#),
    ]

    @Test(arguments: matchers) func argumentsAreMatched(matcher: ArgumentMatcher, good: String, bad: String) throws {
        let expectation = TrajectoryExpectation(expected: "a", arguments: [matcher, .keyOnly(argumentName: "y")])
        let arguments = [#"{"x": \#(good), "y": 0}"#, #"{"x": \#(bad), "y": 0}"#, #"{"x": \#(good)}"#]
        #expect(try arguments.map { try score(expectation, [("a", $0)])[0] } == [1, 0, 0])
    }
}
