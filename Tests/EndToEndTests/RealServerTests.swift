import Foundation
import ModelTestSupport
import Tenon
import Testing

private let environment = ProcessInfo.processInfo.environment

@Suite(.enabled(if: environment["TENON_TEST_SERVER"] != nil, "verify/servers.sh starts the server that this needs."))
struct RealServerTests {
    /// The example in docs/servers.md, with the second prompt going to the server.
    struct Assistant: LanguageModelSession.DynamicProfile {
        let local: LocalLanguageModel
        let server: ChatCompletionsLanguageModel
        @SessionProperty(\.history) private var history

        var body: some DynamicProfile {
            if history.count == 3 {
                Profile { Instructions("Be brief.") }.model(server).redacting(/ZX-\d+/)
            } else {
                Profile { Instructions("Be brief.") }.model(local)
            }
        }
    }

    @Test func aConversationMovesToTheServerAndBack() async throws {
        let url = try #require(environment["TENON_TEST_SERVER"].flatMap(URL.init))
        let assistant = Assistant(
            local: LocalLanguageModel(try await TestModel.small().path),
            server: ChatCompletionsLanguageModel(name: "small", url: url, apiKey: environment["TENON_TEST_SERVER_KEY"]))
        let session = LanguageModelSession(profile: assistant.maximumResponseTokens(24))
        var ranLocally: [Bool] = []
        for prompt in ["My locker code is ZX-4821.", "Is ZX-4821 a good code?", "Thank you."] {
            let response = try await session.respond(to: prompt)
            #expect(!response.content.isEmpty)
            ranLocally.append(response.usage.metadata["forward_passes"] != nil)
        }
        #expect(ranLocally == [true, false, true])
        #expect(session.transcript.contains { $0.description.contains("ZX-4821") })
    }
}
