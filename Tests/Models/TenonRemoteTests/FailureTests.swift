import Foundation
import TenonJSON
import TenonRemote
import TenonSession
import TestSupport
import Testing

@Suite struct FailureTests {
    typealias RequestError = ChatCompletionsLanguageModel.RequestError

    /// The error that a turn ends in, which must leave the transcript as it was.
    func failure(of model: ChatCompletionsLanguageModel, tools: [any Tool] = []) async throws -> any Error {
        let session = LanguageModelSession(model: model, tools: tools, instructions: "Be brief.")
        let before = session.transcript
        let error = await #expect(throws: (any Error).self) { try await session.respond(to: "Hi.") }
        #expect(session.transcript == before)
        return try #require(error)
    }

    @Test func aServerThatHangsUpAtOnceIsUnreachable() async throws {
        let server = try LoopbackServer { _, _ in }
        var model = server.model
        model.maximumRetries = 1
        let error = try await failure(of: model)
        guard case RequestError.unreachable(server.url.absoluteString, _) = error else { throw error }
        #expect(server.requests.count == 2)
    }

    @Test(arguments: [false, true]) func aSilentServerTimesOut(midStream: Bool) async throws {
        let server = try LoopbackServer { _, response in
            if midStream { response.stream([delta(["content": "Hi"])], ending: "") }
            response.stall()
        }
        var model = server.model
        model.timeout = .seconds(1)
        let error = try await failure(of: model)
        guard case LanguageModelError.timeout = error else { throw error }
        withExtendedLifetime(server) {}
    }

    @Test(arguments: ["", #"data: {"choi"#]) func aCutStreamRunsNothingAndIsNotRetried(ending: String) async throws {
        let server = try LoopbackServer { _, response in response.stream([calls()[0]], ending: ending) }
        let tide = Tide()
        #expect(try await failure(of: server.model, tools: [tide]) as? RequestError == .streamInterrupted)
        #expect(tide.ports.isEmpty)
        #expect(server.requests.count == 1)
    }

    @Test(arguments: ["<html>Welcome</html>", "data: {nonsense}\n\n"]) func anotherProtocolIsRefused(body: String)
        async throws
    {
        let server = try LoopbackServer { _, response in response.send(body: body.utf8) }
        #expect(try await failure(of: server.model) as? RequestError == .invalidStreamData)
        #expect(server.requests.count == 1)
    }

    @Test func retryAfterIsHonoured() async throws {
        let server = try LoopbackServer { request, response in
            request.number == 0
                ? response.send(status: 429, headers: ["Retry-After": "1"], body: []) : response.stream(says("Hi."))
        }
        let time = try await ContinuousClock().measure {
            try await LanguageModelSession(model: server.model).respond(to: "Hi.")
        }
        #expect(time >= .seconds(1))
        #expect(server.requests.count == 2)
    }

    @Test(arguments: [(503, 3), (400, 1)]) func retriesAreBounded(status: Int, attempts: Int) async throws {
        let server = try LoopbackServer { _, response in
            response.send(status: status, headers: ["Retry-After": "0"], body: "No".utf8)
        }
        #expect(
            try await failure(of: server.model) as? RequestError
                == .httpError(statusCode: status, data: Data("No".utf8)))
        #expect(server.requests.count == attempts)
    }

    @Test func aLongWaitIsReportedInsteadOfTaken() async throws {
        let server = try LoopbackServer { _, response in
            response.send(status: 429, headers: ["Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"], body: [])
        }
        let error = try await failure(of: server.model)
        guard case LanguageModelError.rateLimited(let details) = error else { throw error }
        #expect(abs(try #require(details.resetDate).timeIntervalSince1970 - 4_102_444_800) < 60)
        #expect(server.requests.count == 1)
    }

    @Test func aFullContextIsTyped() async throws {
        let body: JSON = [
            "error": [
                "type": "exceed_context_size_error",
                "message": "request (5000 tokens) exceeds the available context size (4096 tokens)",
            ]
        ]
        let server = try LoopbackServer { _, response in response.send(status: 400, body: body.text().utf8) }
        let error = try await failure(of: server.model)
        guard case LanguageModelError.contextSizeExceeded(let details) = error else { throw error }
        #expect((details.contextSize, details.tokenCount) == (4096, 5000))
        #expect(server.requests.count == 1)
    }

    @Test func theNewerNameOfTheTokenLimitIsTriedWhenAskedFor() async throws {
        let refusal: JSON = ["error": ["message": "Unsupported.", "param": "max_tokens"]]
        let server = try LoopbackServer { request, response in
            request.json["max_tokens"] == nil
                ? response.stream(says("Hi.")) : response.send(status: 400, body: refusal.text().utf8)
        }
        try await LanguageModelSession(model: server.model).respond(to: "Hi.", options: .init(maximumResponseTokens: 9))
        #expect(server.requests.last?.json["max_completion_tokens"] == 9)
    }

    @Test func aServerKeepsItsOwnSamplingUnlessAskedAndAble() async throws {
        let refusal: JSON = ["error": ["message": "Unsupported.", "param": "temperature"]]
        let server = try LoopbackServer { request, response in
            request.json["temperature"] == nil
                ? response.stream(says("Hi.")) : response.send(status: 400, body: refusal.text().utf8)
        }
        try await LanguageModelSession(model: server.model).respond(to: "Hi.")
        try await LanguageModelSession(model: server.model).respond(to: "Hi.", options: .init(samplingMode: .greedy))
        #expect(server.requests.map { $0.json["temperature"] } == [nil, 0, nil])
    }

    @Test(arguments: [false, true]) func keysThatTheServerEchoesAreRemoved(inStream: Bool) async throws {
        let server = try LoopbackServer { request, response in
            let echo = "Wrong: \(request.headers["authorization"] ?? "") \(request.headers["x-team"] ?? "")"
            let error: JSON = ["error": ["message": .string(echo)]]
            let challenge = ["WWW-Authenticate": "Basic realm=\"api\""]
            inStream
                ? response.stream([error]) : response.send(status: 401, headers: challenge, body: error.text().utf8)
        }
        let model = ChatCompletionsLanguageModel(
            name: "mock", url: server.url, apiKey: "sk-hunter2\n", additionalHeaders: ["X-Team": "hunter2-team"])
        let error = try await failure(of: model)
        #expect(server.requests.map { $0.headers["authorization"] } == ["Bearer sk-hunter2"])
        #expect(error.message.contains("Wrong: Bearer [secret] [secret]"))
        var printed = "\(error) \(model) \(String(reflecting: model))"
        dump(model, to: &printed)
        #expect(!printed.contains("hunter2"))
    }

    @Test func aRedirectIsNotFollowed() async throws {
        let other = try LoopbackServer(replies: says("Hi."))
        let server = try LoopbackServer { _, response in
            response.send(status: 307, headers: ["Location": "\(other.url)/"], body: [])
        }
        #expect(try await failure(of: server.model) as? RequestError == .httpError(statusCode: 307, data: Data()))
        #expect((server.requests.count, other.requests.count) == (1, 0))
    }

    @Test(.timeLimit(.minutes(1))) func cancellingClosesTheConnection() async throws {
        let (events, report) = AsyncStream<Void>.makeStream()
        let server = try LoopbackServer { _, response in
            response.stream([delta(["content": "Hi"])], ending: "")
            report.yield()
            response.stall()
            report.finish()
        }
        let turn = Task { try await LanguageModelSession(model: server.model).respond(to: "Hi.").content }
        for await _ in events { turn.cancel() }
        await #expect(throws: CancellationError.self) { try await turn.value }
        #expect(server.requests.count == 1)
    }
}
