package import Foundation
import Synchronization
import TenonHTTP
package import TenonJSON
package import TenonSession
import TenonSupport

/// A llama-server of Tenon's own for one model. It starts on first use, and again after it has ended.
package final class LlamaServer: Sendable {
    /// How far a start has come.
    package enum Progress: Sendable {
        case waiting(Duration)
        case ready
    }

    package typealias Observer = @Sendable (Progress) -> Void

    package let contextSize: Int

    private let program: LlamaServerProgram
    private let file: URL
    private let arguments: [String]
    private let adapt: @Sendable (inout JSON.Object) -> Void
    private let current = Mutex<LlamaServerProcess?>(nil)
    private let starting = CallGate(capacity: 1)
    /// Held for a request, so that ``lastOwner`` is true of the program's one slot.
    private let slot = CallGate(capacity: 1)
    private let lastOwner = Mutex<String?>(nil)
    /// Whether it serves several clients, and so may keep no prompt but the last.
    private let isShared = Atomic<Bool>(false)

    /// `adapt` has the last word on each request's body. How many layers go on a GPU is left to the program, which fits them.
    package init(
        _ program: LlamaServerProgram, file: URL, projector: URL?, contextSize: Int, threads: Int,
        adapt: @escaping @Sendable (inout JSON.Object) -> Void
    ) {
        self.program = program
        self.file = file
        self.contextSize = contextSize
        self.adapt = adapt
        // With one slot, each request has the whole context, and the next waits its turn.
        arguments =
            ["--model", file.path, "--jinja", "--ctx-size", "\(contextSize)", "--parallel", "1"]
            + ["--threads", "\(threads)", "--no-warmup", "--no-prefill-assistant"]
            + (projector.map { ["--mmproj", $0.path] } ?? [])
    }

    package func start(observer: Observer) async throws { _ = try await running(observer) }

    /// Ends the program once its running requests have ended.
    package func stop() { _ = current.withLock { $0.take() } }

    package func respond(
        to request: LanguageModelExecutorGenerationRequest,
        streamingInto channel: LanguageModelExecutorGenerationChannel, observer: Observer
    ) async throws {
        try await slot.enter()
        defer { slot.leave() }
        let isOwn = lastOwner.withLock { $0 == PromptOwner.current }
        // Until this request has ended well, the slot may hold either's prompt.
        if !isOwn { lastOwner.withLock { $0 = UUID().uuidString } }
        try await using(observer) { process in
            let model = model(on: process, usesCache: isOwn)
            if request.contextOptions.isRaw {
                try await continueText(of: request, as: model, on: process, into: channel)
            } else {
                try await model.respond(to: request, streamingInto: channel)
            }
        }
        lastOwner.withLock { $0 = PromptOwner.current }
    }

    /// Sends the prompt as it is, with no template around it.
    private func continueText(
        of request: LanguageModelExecutorGenerationRequest, as model: ChatCompletionsLanguageModel,
        on process: LlamaServerProcess, into channel: LanguageModelExecutorGenerationChannel
    ) async throws {
        var body = try RequestBody(request, model: model).withoutTools
        for key in ["messages", "stream", "stream_options"] { body[key] = nil }
        body["prompt"] = .string(request.transcript.last?.text ?? "")
        let reply = try await post(.object(body), to: "v1/completions", of: process)
        let choice = reply["choices"]?.array?.first
        let usage = LanguageModelSession.Usage(wireForm: reply["usage"] ?? [:], timings: reply["timings"])
        channel.post(.response(action: .appendText(choice?["text"]?.string ?? "", tokenCount: 0)))
        channel.post(.response(action: .updateUsage(input: usage.input, output: usage.output, metadata: [:])))
        if choice?["finish_reason"] == "length" { channel.post(.finish(.length)) }
    }

    /// The tokens of a request's prompt, less those of its images.
    package func tokenCount(for request: LanguageModelExecutorGenerationRequest, observer: Observer) async throws -> Int
    {
        let prompt = try await using(observer) { process in
            let body = try RequestBody(request, model: model(on: process))
            return try await post(.object(body.withTools ?? body.withoutTools), to: "apply-template", of: process)
        }
        return try await tokenCount(for: prompt["prompt"]?.string ?? "", isPrompt: true, observer: observer)
    }

    package func tokenCount(for text: String, isPrompt: Bool = false, observer: Observer) async throws -> Int {
        let body: JSON = ["content": .string(text), "add_special": .bool(isPrompt), "parse_special": .bool(isPrompt)]
        return try await using(observer) { try await post(body, to: "tokenize", of: $0) }["tokens"]?.array?.count ?? 0
    }

    private func running(_ observer: Observer) async throws -> LlamaServerProcess {
        try await starting.enter()
        defer { starting.leave() }
        if PromptOwner.current != nil, !isShared.exchange(true, ordering: .relaxed) { stop() }
        if let process = current.withLock({ $0 }), !process.hasEnded { return process }
        let arguments = arguments + (isShared.load(ordering: .relaxed) ? ["--cache-ram", "0"] : [])
        let process = try await LlamaServerProcess(program, arguments: arguments, task: "loading \(file.path)") {
            observer(.waiting($0))
        }
        current.withLock { $0 = process }
        observer(.ready)
        return process
    }

    /// A broken connection is reported as the end of the program, which is what causes one.
    private func using<Value>(_ observer: Observer, _ work: (LlamaServerProcess) async throws -> Value) async throws
        -> Value
    {
        let process = try await running(observer)
        do {
            return try await work(process)
        } catch LanguageModelError.contextSizeExceeded(var details) {
            details.debugDescription += " Up to the model's own limit, --context (contextSize in Swift) sets the size."
            throw LanguageModelError.contextSizeExceeded(details)
        } catch  where Self.isBrokenConnection(error) {
            for _ in 0..<100 where !process.hasEnded { try await Task.sleep(for: .milliseconds(50)) }
            throw process.failure(
                during: "running \(file.lastPathComponent)", remedy: "The next request starts it again.") ?? error
        }
    }

    private static func isBrokenConnection(_ error: any Error) -> Bool {
        switch error as? ChatCompletionsLanguageModel.RequestError {
        case .unreachable, .streamInterrupted: true
        default: error is HTTPError
        }
    }

    private func model(on process: LlamaServerProcess, usesCache: Bool = true) -> ChatCompletionsLanguageModel {
        var model = ChatCompletionsLanguageModel(name: file.lastPathComponent, url: LlamaServerProcess.address)
        model.socketPath = process.socketPath
        model.adapt = { [adapt] body in
            adapt(&body)
            if !usesCache { body["cache_prompt"] = false }
        }
        // It is silent while it reads a prompt or serves another, as any local engine is. A turn has its own deadline.
        model.timeout = .seconds(24 * 3600)
        model.maximumRetries = 0
        return model
    }

    private func post(_ body: JSON, to path: String, of process: LlamaServerProcess) async throws -> JSON {
        let response = try await process.send("POST", path, body: Array(body.text().utf8))
        let bytes = try await response.body(stoppingPast: 256 << 20)
        guard response.status == 200, let reply = try? JSON(parsing: bytes) else {
            throw ChatCompletionsLanguageModel.RequestError.httpError(
                statusCode: response.status, data: Data(bytes.prefix(4096)))
        }
        return reply
    }
}
