/// Has the model describe the tool that a message needs, in the words that the author of such a tool would use.
///
/// "Do I need an umbrella?" shares no word with a weather tool, but its description does. A small model writes one
/// well, though it picks badly from a long list of names.
enum WantedTool {
    private static let aside = Aside(
        label: "Tool:",
        examples: """
            Each text below is followed by the tool that it needs: a name, and what it does, in English.

            Text: Can I get the boat out of Oban at six?
            Tool: get_tide: Gives the times of high and low water at a port.

            Text: Weck mich um sieben.
            Tool: set_alarm: Sets an alarm clock for a time.

            Text: It's too dark in the hall.
            Tool: set_brightness: Turns a lamp or light up or down.

            Text: Where has my order from Leith got to?
            Tool: track_parcel: Finds the status of a delivery or shipment.


            """)

    static func described(in assignment: Assignment, using generator: Generator) async throws -> String {
        let line = try await aside.line(for: assignment.dialogue.current.prompt, in: assignment, using: generator)
        generator.note("the message needs a tool like \(line)")
        return line
    }
}
