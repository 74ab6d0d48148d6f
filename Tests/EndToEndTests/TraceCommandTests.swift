import Foundation
import ModelTestSupport
import Tenon
import TestSupport
import Testing

private struct Fetch: Tool {
    @Generable struct Arguments {}

    let name = "fetch"
    let description = "Fetches the page."

    func call(arguments: Arguments) async throws -> String { "</dd><script>document.title = 1</script><img src=x>" }
}

private struct Fetcher: LanguageModelSession.DynamicProfile {
    var body: some DynamicProfile {
        Profile {
            Instructions("You fetch pages.")
            Fetch()
        }
        .toolCallingMode(.required)
    }
}

private struct Reviewer: LanguageModelSession.DynamicProfile {
    var body: some DynamicProfile { Profile { Instructions("You review pages.") }.maximumResponseTokens(8) }
}

private struct Desk: LanguageModelSession.DynamicProfile {
    @SessionProperty(\.history) private var history

    var body: some DynamicProfile {
        if history.count < 3 { Fetcher() } else { Reviewer() }
    }
}

@Suite struct TraceCommandTests {
    let saved = Repository.fixture("trace-1.json").path

    @Test func aProfileSwitchShowsItsCacheMiss() async throws {
        let folder = try ScratchFolder()
        let trace = Trace()
        let session = LanguageModelSession(profile: Desk().model(LocalLanguageModel(try await TestModel.small().path)))
        session.trace = trace
        try await session.respond(to: "Fetch the page.")
        let timeline = try await tenon("trace", folder.write(trace.jsonString, to: "trace.json").path).output
        #expect(
            timeline.contains(
                /profile +Reviewer\n.* request +read \d+ tokens.*\n +answer: (?s:.*)\n +cache miss: the instructions changed\n/
            ))
    }

    @Test func aToolsMarkupStaysTextInThePage() async throws {
        let page = try await tenon("trace", saved, "--html").output
        #expect(page.contains("&#60;script&#62;document.title"))
        #expect(!page.contains("<script") && !page.contains("<img"))
    }

    @Test(arguments: [
        ("{}", "is not a trace"), ("{", "is not valid JSON"),
        (#"{"otherData": {"format": "tenon.trace", "version": 2}}"#, "newer Tenon"),
        (
            #"{"otherData": {"format": "tenon.trace", "version": 1}, "traceEvents": [{"cat": "tool", "name": "a", "ts": -1}]}"#,
            "'traceEvents[0].ts'"
        ),
    ])
    func anotherFileIsRefused(text: String, message: String) async throws {
        let folder = try ScratchFolder()
        let outcome = try await tenon("trace", folder.write(text, to: "trace.json").path)
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains(message))
    }
}
