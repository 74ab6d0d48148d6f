import Glibc
import TenonEngine

/// Asks SmolLM2 which tool comes next, by having it continue a page of worked examples.
///
/// Among more than a few tools, the model's own calls favour any whose name echoes the question, and it seldom
/// declines. Following examples, it does better at both.
struct ToolRouter {
    /// The tools are invented, and unlike the bundled ones. The examples come first, so all requests share them.
    private static let examples: String = """
        Each request below is followed by the steps towards it: a call of one of the listed tools, or none if the \
        request is small talk or general knowledge, if no tool fits, or if the results already answer it.

        Tools:
        get_weather(city: str): Get the weather in a city.
        find_mail(words: str): Find the emails that contain some words.
        open_page(url: str): Get the text of a web page.
        convert(amount: float, source: str, target: str): Convert between currencies.
        summarize(text: str): Shorten a text.

        Request: How much is the fee on example.org/fees in euros?
        Step: open_page(url="example.org/fees")
        Result: Members pay 40 dollars a year.
        Step: convert(amount=40, source="USD", target="EUR")
        Result: 36.8
        Step: none

        Request: Good evening!
        Step: none

        Request: When does Sam's flight land? It was in an email.
        Step: find_mail(words="flight")
        Result: Sam: The times of my flight are at air.example/12
        Step: open_page(url="air.example/12")
        Result: Departs 7:15, lands 9:40.
        Step: none

        Request: What is the capital of Peru?
        Step: none

        Request: Summarize news.example/today for me.
        Step: open_page(url="news.example/today")
        Result: The bridge is open again after two years of repairs.
        Step: summarize(text="The bridge is open again after two years of repairs.")
        Result: The bridge reopened.
        Step: none

        Request: Book me a table for two.
        Step: none

        Request: Do I need an umbrella in Lima?
        Step: get_weather(city="Lima")
        Result: Dry and sunny.
        Step: none

        Tools:

        """
    /// How much of a request or a result is shown, in characters.
    private static let glimpseLength: Int = 600

    private let prompt: TokenPrompt
    private let generator: Generator

    init(_ assignment: Assignment, generator: Generator) throws {
        let tokenizer: any Tokenizer = generator.model.format.tokenizer
        let rules =
            assignment.dialogue.instructions.isEmpty
            ? "" : "Rules: \(assignment.dialogue.instructions.hangingIndented)\n"
        let setting = Self.examples + assignment.tools.map { $0.headline + "\n" }.joined() + rules
        let log = Self.entry(for: assignment.dialogue)
        let tokens = tokenizer.encode(setting + log)
        let stable: [String] = [Self.examples] + (assignment.hasShortlist ? [] : [setting + "\nRequest:"])
        prompt = TokenPrompt(
            tokens: tokens, stableLengths: stable.map { tokens.commonPrefixLength(with: tokenizer.encode($0)) })
        self.generator = generator
        try generator.begin(prompt)
    }

    /// The probabilities that the next step is none, and that it is one of the tools and not an invented one.
    func chances(of tools: [OfferedTool]) async throws -> (none: Double, listed: Double) {
        let scores = try await generator.scores(after: prompt)
        func chance(of steps: [String]) -> Double {
            Set(steps.map { generator.model.format.tokenizer.encode(" \($0)")[0] })
                .reduce(0) { $0 + exp(scores.logProbability(at: Int($1))) }
        }
        return (chance(of: ["none"]), chance(of: tools.map(\.name)))
    }

    func tool(among tools: [OfferedTool]) async throws -> [OfferedTool] {
        let step = try await generator.choose(among: tools.map { " \($0.name)(" }, after: prompt)
        return tools.filter { step == " \($0.name)(" }
    }

    /// A follow-up question comes after the answer that it follows up, as one request.
    private static func entry(for dialogue: Dialogue) -> String {
        let turn = dialogue.current
        let earlier =
            dialogue.questions.dropLast().last.map { $0.exchanges.isEmpty ? "" : $0.answer + " " } ?? ""
        func glimpse(_ text: String) -> String { String(text.prefix(glimpseLength)).hangingIndented }
        let steps = turn.exchanges.map {
            " \(glimpse($0.call.inPython))\nResult: \(glimpse($0.report))\nStep:"
        }
        return "\nRequest: \(glimpse(earlier.suffix(glimpseLength / 3) + turn.prompt))\nStep:" + steps.joined()
    }
}
