/// Has the model describe the tools that a message needs, in the words that their authors would use.
///
/// "Do I need an umbrella?" shares no word with a weather tool, but such a description does. A small model writes one
/// well, though it picks badly from a long list of names.
enum WantedTools {
    private static let examples: String = """
        Each text below is followed by the tools that it needs, in order: a name, and what it does, in English.

        Text: Can I get the boat out of Oban at six?
        Tools: get_tide: Gives the times of high and low water at a port.

        Text: What would four tickets cost, going by zoo.example/prices?
        Tools: open_page: Opens a web page. Then evaluate: Calculates an arithmetic expression.

        Text: Weck mich um sieben.
        Tools: set_alarm: Sets an alarm clock for a time.

        Text: What do 14 crates at 27 each come to?
        Tools: evaluate: Calculates an arithmetic expression.

        Text: Which gate do I leave from? It is somewhere in my mail.
        Tools: find_mail: Searches the mail for words. Then open_mail: Reads a message.

        Text: Estimate how long a parcel of 3 kg takes to Perth.
        Tools: parcel_days: Estimates the delivery time of a shipment.


        """

    /// One description for each step that the model foresees.
    static func descriptions(in assignment: Assignment, using generator: Generator) async throws -> [String] {
        let line = try await Aside(label: "Tools:", examples: examples, about: assignment.dialogue).line(
            using: generator)
        generator.note("the message needs tools like \(line)")
        return line.split(separator: " Then ").map(String.init)
    }
}
