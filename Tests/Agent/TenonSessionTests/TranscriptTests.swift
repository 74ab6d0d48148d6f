import Foundation
import TenonJSON
import TenonSession
import TenonTesting
import TestSupport
import Testing

struct TranscriptTests {
    let stored = Repository.fixture("transcript-1.json")

    @Test func theFirstFormatOpensWhole() throws {
        let transcript = try JSONDecoder().decode(Transcript.self, from: Data(contentsOf: stored))
        #expect(transcript.kinds == ["Instructions", "Prompt", "Reasoning", "Tool calls", "Tool output", "Response"])
        #expect(try transcript.json == TextFile(stored).json())
    }

    @Test func aConversationSurvivesCodingAndContinues() async throws {
        let model = ScriptedModel([.reasoning("Hm.") + .call("tide", oban), .answer(oban), .answer("Again.")])
        let first = LanguageModelSession(model: model, tools: [Tide()], instructions: "Help.")
        try await first.respond(
            to: "Go", generating: Tide.Arguments.self,
            options: .init(samplingMode: .random(top: 3, seed: .max), temperature: 0.5),
            contextOptions: .init(reasoningLevel: .light), metadata: ["user": 7])
        let decoded = try JSONDecoder().decode(Transcript.self, from: JSONEncoder().encode(first.transcript))
        #expect(decoded == first.transcript)
        try await LanguageModelSession(model: model, tools: [Tide()], transcript: decoded).respond(to: "More")
        #expect(Array(model.requests[2].transcript.dropLast()) == Array(decoded))
    }

    @Test(arguments: [
        (#""version": 1"#, #""version": 2"#, "Update Tenon"), (#""role": "user""#, #""role": 4"#, "entries[1].role"),
    ])
    func aNewerOrDamagedTranscriptIsExplained(old: String, new: String, explanation: String) throws {
        let data = Data(try TextFile(stored).text.replacing(old, with: new).utf8)
        let error = #expect(throws: TenonError.self) { try JSONDecoder().decode(Transcript.self, from: data) }
        #expect(error?.message.contains(explanation) == true)
    }

    @Test func feedbackHoldsTheVerdictAndTheConversation() async throws {
        let session = LanguageModelSession(model: ScriptedModel([.answer("Five.")]))
        try await session.respond(to: "Two and two?")
        let feedback = try JSON(
            parsing: session.logFeedbackAttachment(
                sentiment: .negative, issues: [.init(category: .incorrect)], desiredResponseText: "Four."))
        #expect(feedback["sentiment"] == "negative" && feedback["issues"] == [["category": "incorrect"]])
        #expect(feedback["desiredOutput"]?.text().contains("Four.") == true)
        #expect(feedback["transcript"] == session.transcript.json)
    }

    @Test func anImageReferenceFindsItsAttachment() throws {
        let chart = URL(filePath: "/chart.png")
        let map = URL(filePath: "/map.png")
        let segments = [("chart", chart), ("map", map)].map {
            Transcript.Segment.attachment(.init(content: .image(.init(url: $1)), label: $0))
        }
        let found = try ["chart", "photo"].map {
            try ImageReference(GeneratedContent(properties: ["attachmentLabel": $0]))
                .resolved(in: Transcript(entries: [.prompt(.init(segments: segments))]))?.url
        }
        #expect(found == [chart, nil])
    }
}
