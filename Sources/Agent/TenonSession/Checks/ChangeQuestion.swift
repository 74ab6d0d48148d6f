import TenonJSON
import TenonSDK

/// Whether a text asks for a change, put to a model with no tools in sight, where even a small one seldom errs.
///
/// A local model answers by its odds, and any other under a schema of two values.
package struct ChangeQuestion: Sendable, Hashable {
    package static let change: String = "change"
    package static let look: String = "look"
    package static let examples: String = """
        Each text below is sorted by its kind. It is "change" if it asks for something to be made, altered, recorded, \
        sent or removed now. It is "look" if it only asks for information or a reply, even about changes.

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

        Text: The porch light should come on at dusk.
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

        Text: Write me a short summary of the lease, in French.
        Kind: look

        Text: Book a table for two.
        Kind: change

        Text: Is any letter ready to post? Tell me which.
        Kind: look

        Text: Apaga la luz de la cocina.
        Kind: change


        """

    /// How much of each end of a long text is shown, in characters.
    private static let glimpseLength: Int = 400

    package let text: String
    /// The start of the agent's instructions, which may give a message its meaning.
    package let setting: String
    /// The logarithm of the odds of "change" from which a local model's answer is yes.
    package let leastOdds: Double
    /// The answer that stands if the model gives none. It is the one that raises no objection.
    let presumesChange: Bool

    /// The user's latest message, after any question of the model's that it replies to. "Yes, please" says little alone.
    static func message(of transcript: Transcript, presumingChange: Bool) -> Self {
        let turn = transcript.lastTurn
        let message = turn.first?.text ?? ""
        let earlier = transcript.dropLast(turn.count).last?.text ?? ""
        let text = (earlier.last?.isQuestionMark == true ? earlier + " " : "") + message
        // One that asks about a change sounds much like a request. A question mark inside a word belongs to an address.
        let isQuestion = message.split(whereSeparator: \.isWhitespace).contains { $0.last?.isQuestionMark == true }
        // A wish such as "the limit should be 5" has about even odds, and a plain request for information far lower ones.
        return Self(
            text: glimpse(of: text), setting: glimpse(of: transcript.instructions?.description ?? ""),
            leastOdds: presumingChange && !isQuestion ? -1.5 : 1.4, presumesChange: presumingChange)
    }

    /// For a tool whose source does not say what it does. It passes only if it clearly sounds harmless.
    static func description(of tool: any Tool) -> Self {
        Self(
            text: glimpse(of: tool.description.isEmpty ? tool.name : tool.description), setting: "", leastOdds: -1,
            presumesChange: true)
    }

    /// As much of a text as a question about it shows.
    package static func glimpse(of text: String) -> String {
        text.count > 2 * glimpseLength ? "\(text.prefix(glimpseLength)) … \(text.suffix(glimpseLength))" : text
    }

    /// The reply that says yes or no.
    package static func reply(isChange: Bool) -> String {
        JSON.object(["kind": .string(isChange ? change : look)]).text()
    }

    /// What a reply says, if it is one.
    static func isChange(reply: String) -> Bool? {
        (try? JSON(parsing: reply))?["kind"]?.string.flatMap { [change: true, look: false][$0] }
    }

    /// A model that pays no heed takes the first value, so that is the presumed one.
    var schema: GenerationSchema {
        let kinds = presumesChange ? [Self.change, Self.look] : [Self.look, Self.change]
        return GenerationSchema(document: [
            "title": "Kind", "type": "object", "required": ["kind"], "additionalProperties": false,
            "properties": ["kind": ["type": "string", "enum": .array(kinds.map(JSON.string))]],
        ])
    }

    var transcript: Transcript {
        let prompt = (setting.isEmpty ? "" : "Setting: \(setting)\n") + "Text: \(text)"
        return Transcript(entries: [
            .instructions(.init(segments: .init(text: Self.examples + "Sort the next text."), toolDefinitions: [])),
            .prompt(.init(segments: .init(text: prompt))),
        ])
    }
}

extension Character {
    fileprivate var isQuestionMark: Bool { "?？؟".contains(self) }
}
