import TenonSession
import TenonTesting
import TenonUtilities
import Testing

typealias Profile = LanguageModelSession.Profile

struct Lookup: Tool {
    @Generable struct Arguments { let key: String }

    let name = "lookup"
    let description = "Looks up a key."

    func call(arguments: Arguments) async throws -> String { "value of \(arguments.key)" }
}

struct HistoryTests {
    /// Makes two parallel calls for each prompt, then answers.
    let model = ScriptedModel { request in
        guard case .prompt(let prompt) = request.transcript.last else { return .answer("Done.") }
        return .call("lookup", #"{"key": "\#(prompt)"}"#) + .call("lookup", #"{"key": "B"}"#)
    }
    var base: Profile {
        Profile {
            Instructions("Stay.")
            Lookup()
        }
    }

    @discardableResult
    func converse(_ profile: some LanguageModelSession.DynamicProfile, _ prompts: [String]) async throws
        -> LanguageModelSession
    {
        let session = LanguageModelSession(profile: profile, defaultModel: model)
        for prompt in prompts { try await session.respond(to: prompt) }
        return session
    }

    @Test(arguments: -1...12) func aWindowKeepsInstructionsPromptAndPairs(size: Int) async throws {
        let session = try await converse(base.rollingWindow(entries: size), ["one", "two", "three"])
        #expect(session.transcript.count == 16)
        for (number, request) in model.requests.enumerated() {
            let seen = request.transcript
            #expect(seen[0].text == "Stay.")
            #expect(seen.last(where: \.isPrompt)?.text == ["one", "two", "three"][number / 2])
            #expect(seen.count { $0.kindName == "Tool output" } == 2 * seen.count { $0.kindName == "Tool calls" })
            #expect(seen.history.count <= max(size, 4))
        }
        #expect(model.requests[4].transcript.history.count >= min(size - 2, 11))
    }

    @Test func aTokenWindowFitsAndSeldomMoves() async throws {
        try await converse(base.rollingWindow(size: .tokens(1000)), (1...100).map { "prompt \($0)" })
        let histories = model.requests.map(\.transcript.history)
        #expect(
            histories.allSatisfy { $0.first?.isPrompt == true && $0.map(\.description).joined().utf8.count / 3 <= 1000 }
        )
        #expect((5...25).contains(Set(histories.map { $0.first?.id }).count))
    }

    @Test func aContextWindowDropsTurnsUntilTheModelAccepts() async throws {
        let small = ScriptedModel { request in
            if request.transcript.count <= 9 { return .answer("Yes.") }
            throw LanguageModelError.contextSizeExceeded(
                .init(contextSize: 9, tokenCount: 10, debugDescription: "Full."))
        }
        let session = try await converse(base.model(small).rollingWindow(size: .context), (1...40).map(String.init))
        #expect(session.transcript.count == 81)
        #expect(small.requests.last?.transcript.suffix(3).map(\.text) == ["39", "Yes.", "40"])
    }

    @Test func completedCallsAreDropped() async throws {
        try await converse(base.droppingCompletedToolCalls(), ["one", "two"])
        #expect(
            model.requests[3].transcript.history.map(\.kindName) == [
                "Prompt", "Response", "Prompt", "Tool calls", "Tool output", "Tool output",
            ])
    }

    @Test func aSummaryReplacesTheHistory() async throws {
        let writer = ScriptedModel([.answer("They met.")])
        let chat = ScriptedModel { _ in .answer("Yes.") }
        let session = try await converse(
            base.model(chat).summarizeHistory(entryThreshold: 3, model: writer, summaryPostamble: ""),
            ["one", "two", "three"])
        #expect(
            session.transcript.map(\.text) == ["Stay.", "Summary of the conversation so far: They met.\nthree", "Yes."])
        #expect(
            writer.requests[0].transcript[1].text.hasPrefix(
                "(Prompt) one\n(Response) Yes.\n(Prompt) two\n(Response) Yes.\n\n"))
    }

    @Test func redactionCoversPromptsArgumentsAndOutputs() async throws {
        let earlier = try await converse(base, ["card 4417"]).transcript.history
        let server = ScriptedModel([.answer("Yes.")])
        let session = LanguageModelSession(
            profile: base.redacting(/\d{4}/), defaultModel: server, history: Array(earlier))
        try await session.respond(to: "And 9021?")
        let sent = server.requests[0].transcript.map(\.text).joined()
        #expect(sent.ranges(of: "[redacted]").count == 4 && !sent.contains(/\d/))
        #expect(session.transcript.map(\.text).joined().ranges(of: "4417").count == 3)
    }

    @Test func anEntryThatIsTooLongForTheSummarizerIsReadInParts() async throws {
        let writer = ScriptedModel { request in
            if request.transcript[1].text.count <= 300 { return .answer("Words.") }
            throw LanguageModelError.contextSizeExceeded(
                .init(contextSize: 1, tokenCount: 2, debugDescription: "Full."))
        }
        let words = (1...200).map { "w\($0)" }
        let profile = base.model(ScriptedModel { _ in .answer("Yes.") }).summarizeHistory(
            entryThreshold: 2, model: writer)
        try await converse(profile, [words.joined(separator: " "), "two"])
        let read = writer.requests.map { $0.transcript[1].text }.filter { $0.count <= 300 }.joined()
        #expect(Set(read.split(whereSeparator: \.isWhitespace).map(String.init)).isSuperset(of: words))
    }
}
