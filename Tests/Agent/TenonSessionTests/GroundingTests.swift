import TenonSession
import TenonTesting
import Testing

struct GroundingTests {
    private static let result = "Fee: 1234.567 euros. Due 2025-07-03 at 09:40. Reference QX4402. Share 0.25."
    private let tide = Tide { _ in result }

    private func unsupported(in answer: String) async throws -> [String] {
        let model = ScriptedModel([.call("tide", #"{"port": "Pier 77"}"#), .answer(answer)])
        return try await LanguageModelSession(model: model, tools: [tide], instructions: "The boat is 31 feet long.")
            .respond(to: "What do 48 nights cost?").unsupported
    }

    @Generable struct Bill { let total: Double }

    @Test(arguments: [
        "1,234.57", "1.234,57 €", "about 1,235", "roughly 1200", "July 3, 2025", "the 3rd of July", "3. Juli 2025",
        "03/07/2025",
        "9:40", "qx4402", "25%", "48 nights for 31 feet", "1. Pay.\n2. Go.\n7. Rest.",
    ])
    func aFigureMayBeFormattedOrRounded(answer: String) async throws {
        #expect(try await unsupported(in: answer).isEmpty)
    }

    @Test(arguments: ["1,243.57", "1300", "July 4, 2025", "2024-07-03", "QX4420", "QX44", "X4402", "11:55", "77"])
    func aFigureFromNowhereIsListed(figure: String) async throws {
        #expect(try await unsupported(in: "It is \(figure).") == [figure])
    }

    @Test func generalKnowledgeIsNotChecked() async throws {
        let session = LanguageModelSession(model: ScriptedModel([.answer("In 1969.")]), tools: [tide])
        #expect(try await session.respond(to: "When did people land on the moon?").unsupported.isEmpty)
    }

    @Test func aStructuredValueWithoutAnyCallIsChecked() async throws {
        let session = LanguageModelSession(model: ScriptedModel([.answer(#"{"total": 100.5}"#)]), tools: [tide])
        #expect(try await session.respond(to: "What is the total?", generating: Bill.self).unsupported == ["100.5"])
    }

    @Test(arguments: [("It is 1234.57.", []), ("It is 999.", ["999"])])
    func anAnswerIsSentBackOnce(second: String, unsupported: [String]) async throws {
        let model = ScriptedModel([.call("tide", oban), .answer("It is 555."), .answer(second)])
        let session = LanguageModelSession(model: model, tools: [tide])
        session.guards.rechecksAnswers = true
        let response = try await session.respond(to: "What is the fee?")
        #expect(response.content == second && response.unsupported == unsupported)
        #expect(model.requests.last?.transcript.last?.text.contains("555") == true)
        #expect(!session.transcript.contains { $0.text.contains("555") })
    }
}
