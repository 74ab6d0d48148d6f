import TenonEngine
import TenonSupport

/// Lets a call that changes things through only if the model, asked apart, finds that the user wants a change.
///
/// Led by a tool's name, a small model answers "What is left to do?" by ticking something off. Sorting the message
/// alone, with no tools in sight, it seldom errs.
struct ChangeGate {
    private static let aside = Aside(
        label: "Kind:",
        examples: """
            Each text below is sorted by its kind. It is "change" if it asks for something to be made, altered, recorded, \
            sent or removed now. It is "look" if it only asks for information, even about changes.

            Text: Set an alarm for six.
            Kind: change

            Text: When did I last send a parcel to Leith?
            Kind: look

            Text: Show me the mails that I deleted.
            Kind: look

            Text: Could you move my haircut to Friday?
            Kind: change

            Text: Which lamps are still on? I may turn some off.
            Kind: look

            Text: The ferry now leaves at ten, so put that right in the calendar.
            Kind: change

            Text: Is there anything that I ought to cancel?
            Kind: look

            Text: Work out what the tickets come to.
            Kind: look

            Text: Find out when the tide is high, and mail it to the crew.
            Kind: change

            Text: Welche Termine wurden verschoben?
            Kind: look

            Text: Shall I switch the heating off? Yes, please.
            Kind: change

            Text: Get the forecast for a city.
            Kind: look

            Text: Is any letter ready to post? Tell me which.
            Kind: look

            Text: Apaga la luz de la cocina.
            Kind: change


            """)
    /// The logarithm of the odds of "change" that a message must reach.
    private static let leastForMessage: Double = 0.5
    /// What a message with a question in it must reach, since one that asks about a change sounds much like a request.
    private static let leastForQuestion: Double = 1.4
    /// What a tool's description must stay below, for the tool to pass as one that reads.
    private static let mostForReader: Double = -1

    let assignment: Assignment
    let generator: Generator

    /// In required mode the app has asked for a call, so any is admitted.
    func admits(_ call: Call) async throws -> Bool {
        guard assignment.mayAnswer, let tool = assignment.tools.first(where: { $0.name == call.name }),
            tool.changesState
        else { return true }
        if try await isRequested() { return true }
        // A server's tool counts as changing things unless it is marked otherwise, and many that only read are not.
        let own = try await oddsOfChange(in: tool.description.isEmpty ? tool.name : tool.description)
        generator.note("\(tool.name) changes things", odds: own)
        return own < Self.mostForReader
    }

    /// Whether the user asked for a change that has not been made, and the model has not just failed at it.
    func isChangeOwed() async throws -> Bool {
        let exchanges = assignment.dialogue.current.exchanges
        let changes = assignment.changes
        guard assignment.tools.contains(where: \.changesState), changes.allSatisfy(\.isFailure), changes.count < 2,
            exchanges.last.map({ assignment.changesState($0.call) }) != true
        else { return false }
        return try await isRequested()
    }

    private func isRequested() async throws -> Bool {
        let odds = try await oddsOfChange(in: assignment.dialogue.request)
        generator.note("a change is asked for", odds: odds)
        // A question mark inside a word belongs to an address.
        let words = assignment.dialogue.current.prompt.split(whereSeparator: \.isWhitespace)
        let isQuestion = words.contains { $0.last?.isQuestionMark == true }
        return odds >= (isQuestion ? Self.leastForQuestion : Self.leastForMessage)
    }

    private func oddsOfChange(in text: String) async throws -> Double {
        try await Self.aside.odds(of: "change", against: "look", for: text, in: assignment, using: generator)
    }
}
