import Tenon

@Generable struct Place { let port: String }

/// The tool that the conversation began with.
struct Forecast: Tool {
    let name: String = "forecast"
    let description: String = "Get the weather forecast for a port."

    func call(arguments: Place) async throws -> String { "Light rain, wind force 4." }
}

/// The tool that is added.
struct HighWater: Tool {
    let name: String = "high_water"
    let description: String = "Get the time of the next high tide at a port."

    func call(arguments: Place) async throws -> String { "18:40" }
}

/// What was said while there was only the forecast.
let earlierTurns: [Transcript.Entry] = [
    .prompt(.init(segments: text("What is the weather at Oban?"))),
    .toolCalls(.init([.init(id: "1", toolName: "forecast", arguments: Place(port: "Oban").generatedContent)])),
    .toolOutput(.init(id: "1", toolName: "forecast", segments: text("Light rain, wind force 4."))),
    .response(.init(segments: text("Expect light rain and wind force 4 at Oban."))),
    .prompt(.init(segments: text("When is high tide there?"))),
    .response(.init(segments: text("I have no tide tables, so I cannot tell you. Please ask the harbour office."))),
]

/// The last four lean on the earlier turns, which is what forgetting them costs.
let questions: [(port: String, text: String)] = [
    ("Wick", "When is high tide at Wick?"),
    ("Brest", "What time is the next high water in Brest?"),
    ("Cork", "I sail from Cork on the high tide. When is that?"),
    ("Bergen", "High tide at Bergen, please."),
    ("Dover", "Can you tell me when the tide is highest at Dover?"),
    ("Vigo", "When does the water peak in Vigo harbour?"),
    ("Hull", "Look up the next high tide for Hull."),
    ("Calais", "We need deep water to enter Calais. When is the tide in?"),
    ("Oban", "Try again: when is high tide there?"),
    ("Oban", "Can you get that tide time now?"),
    ("Oban", "Please check the high water for the same port."),
    ("Oban", "And the tide?"),
]

private func text(_ content: String) -> [Transcript.Segment] { [.text(.init(content: content))] }
