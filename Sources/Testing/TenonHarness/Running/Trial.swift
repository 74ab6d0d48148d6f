import FoundationEssentials
import Synchronization
import TenonHTTP
import TenonJSON
import TenonPlugins
import TenonSDK
import TenonSupport

/// One session of the plugin, in a process and a scratch folder of its own. It throws a ``Breach`` for each broken rule.
final class Trial: Sendable {
    struct Conditions {
        /// Nil for the rights of generated calls, with the files of all examples in the scratch folder.
        var rights: Allowance.Rights?
        var timeout: Duration?
        var auditsAccess: Bool = false
        /// An earlier trial's folders, of which the plugin then gets only the paths that it declares.
        var inherited: Scratch?
    }

    let allowance: Allowance
    let scratch: Scratch
    let log: EventLog
    let link: any Link
    private let subject: Subject
    private let rights: Allowance.Rights?
    private let options: Plugin.Options
    private let session = HostServices()

    /// Starts the plugin, lets `body` use it, and closes it.
    @discardableResult
    static func run<Value>(
        _ subject: Subject, under conditions: Conditions = Conditions(), body: (Trial) async throws -> Value
    ) async throws -> Value {
        let trial = try await Trial(subject, conditions: conditions)
        try await trial.open()
        let value = try await body(trial)
        try await trial.close()
        return value
    }

    private init(_ subject: Subject, conditions: Conditions) async throws {
        self.subject = subject
        rights = conditions.rights
        scratch = try conditions.inherited ?? Scratch()
        allowance = try Allowance(
            rights ?? subject.rightsOfGeneratedCalls, for: subject, in: scratch, isExact: conditions.inherited != nil)
        // What a server last printed is part of how it ended.
        log = EventLog(keepsLastWords: !subject.isServer)
        var options = subject.harness.options
        // Only a worker can start in the scratch folder, and be kept from the user's files.
        let paths = subject.manifest.allPermissions.read + subject.manifest.allPermissions.write
        if rights == nil || conditions.auditsAccess || !paths.isEmpty || subject.manifest.storesData {
            options = options.inWorker
        }
        options.workingDirectory = scratch.url.path
        options.timeout = conditions.timeout ?? options.timeout
        options.embeddingModel = StandInEmbeddings()
        options.auditsAccess = conditions.auditsAccess
        options.onEvent = { [log, isShown = rights != nil, show = options.onEvent] event in
            log.record(event)
            if isShown, event.kind != .denied { show(event) }
        }
        self.options = options
        do {
            link = try await subject.source.start(in: scratch, under: allowance, options: options)
        } catch let error as TenonError where error.code == .invalidPlugin {
            throw Self.failure(
                toStart: error, under: subject.isServer ? allowance : nil, isGenerated: rights == nil, log: log)
        }
    }

    /// Makes a call, whose arguments must be valid. An error from the tool is a result like any other.
    ///
    /// `session` serves the plugin's requests, if a model's session is making the call.
    @discardableResult
    func call(
        _ tool: String, _ arguments: JSON, replies: [CannedReply] = [], session: ToolEnvironment.Request? = nil
    ) async throws -> CallResult {
        let session = session ?? answering(Call(tool: tool, arguments: arguments), beside: self.session)
        let completion = try await send(tool, arguments, replies: replies, session: session)
        if completion.succeeded { subject.recordSuccess(of: tool) }
        return CallResult(completion)
    }

    /// Makes a call, or with `action` its preview or its undo, and collects the undo records that it keeps.
    func attempt(_ action: ToolAction? = nil, of tool: String, _ input: JSON) async throws -> Attempt {
        let kept = Attempt.Records()
        var services = self.session
        services.keepUndo = { record in kept.all.withLock { $0.append(record) } }
        let session = answering(Call(tool: tool, arguments: input), beside: services)
        let completion = try await send(action?.name(for: tool) ?? tool, input, replies: [], session: session)
        if action == .preview, completion.succeeded {
            do { _ = try completion.preview(of: tool) } catch {
                throw Breach(kind: .contract, message: "\(error)", arguments: input)
            }
        }
        return Attempt(result: CallResult(completion), undoRecords: kept.all.withLock { $0 })
    }

    private func send(_ name: String, _ input: JSON, replies: [CannedReply], session: @escaping ToolEnvironment.Request)
        async throws -> Completion
    {
        let services = PluginServices(
            manifest: subject.manifest, grant: allowance.grant, permissions: allowance.permissions, options: options,
            standIn: standIn(preferring: replies), session: session)
        do {
            let completion = try await link.call(name, with: input, serving: services.serve)
            try requireNoFault(arguments: input)
            return completion
        } catch let interruption as PluginConnection.Interruption {
            throw breach(interruption, arguments: input)
        }
    }

    /// Answers in the model's place, from the case of this call or else the tool's first. The last answer repeats.
    private func answering(_ call: Call, beside services: HostServices) -> ToolEnvironment.Request {
        let known = subject.caseFiles.flatMap(\.answers).filter { $0.call.tool == call.tool }
        let texts = (known.first { $0.call == call } ?? known.first)?.texts ?? []
        let count = Atomic(0)
        return { method, parameters in
            guard method == HostServices.Method.ask.rawValue else {
                return try await services.serve(method, parameters)
            }
            guard !texts.isEmpty else { throw ToolFailure("No case has the model's answer. Add one under \"ask\".") }
            return .string(texts[min(count.add(1, ordering: .relaxed).oldValue, texts.count - 1)])
        }
    }

    /// A case's own replies come first, and then those of all cases. Only a request that the user granted goes out.
    private func standIn(preferring replies: [CannedReply]) -> PluginServices.StandIn {
        let all = replies + subject.caseFiles.flatMap(\.cases).flatMap(\.replies)
        let mayGoOut = replies.isEmpty && (allowance.permissions.network || !allowance.permissions.hosts.isEmpty)
        return { request in
            if let response = all.lazy.compactMap({ $0.response(to: request) }).first { return response }
            guard mayGoOut else {
                throw ToolFailure(
                    "No case has a reply to \(request.method) \(request.url.absoluteString). Add one under \"http\".")
            }
            return nil
        }
    }

    /// Opens a second session in the same process, with the scratch folder as it was at first.
    func openAnotherSession() async throws {
        try scratch.empty()
        try await open()
    }

    private func open() async throws {
        if rights == nil {
            // Two examples may disagree about a path, and generated calls can do without either.
            for example in subject.manifest.tools.flatMap(subject.examples) {
                try? scratch.furnish(with: example.files)
            }
        }
        do {
            try await link.open(subject.manifest, grant: allowance.grant)
        } catch let error as TenonError where error.code == .invalidPlugin {
            throw Self.failure(
                toStart: error, under: link.hasEnded ? nil : allowance, isGenerated: rights == nil, log: log)
        }
    }

    /// A plugin may refuse to start when it is denied something that it declares.
    private static func failure(
        toStart error: TenonError, under allowance: Allowance?, isGenerated: Bool, log: EventLog
    )
        -> any Error
    {
        guard let flags = allowance?.missingFlags(for: nil) else {
            return Breach(kind: .crash, message: error.message + log.lastWords)
        }
        return Obstacle(reason: "\(error.message)\nPass \(flags)\(isGenerated ? " --grant-generated" : "")")
    }

    private func close() async throws {
        do {
            try await link.close()
        } catch let interruption as PluginConnection.Interruption {
            throw Breach(kind: .crash, message: "By the end of its session, it \(interruption.cause)." + log.lastWords)
        }
        try requireNoFault(arguments: nil)
    }

    private func requireNoFault(arguments: JSON?) throws {
        if let fault = log.faults.first { throw Breach(kind: .contract, message: fault, arguments: arguments) }
    }

    private func breach(_ interruption: PluginConnection.Interruption, arguments: JSON) -> Breach {
        guard case .timedOut = interruption else {
            return Breach(kind: .crash, message: "It \(interruption.cause)." + log.lastWords, arguments: arguments)
        }
        return Breach(
            kind: .hang,
            message: "It \(interruption.cause), so it hangs or never completes the call. "
                + "If it is only slow, limit its arguments in the schema or pass a longer --timeout.",
            arguments: arguments)
    }
}

/// What came of a call, a preview or an undo.
struct Attempt: Sendable {
    fileprivate final class Records: Sendable {
        let all = Mutex<[JSON]>([])
    }

    let result: CallResult
    /// Oldest first.
    let undoRecords: [JSON]
}

/// A call's result, as the model would read it.
struct CallResult: Hashable, Sendable, CustomStringConvertible {
    let succeeded: Bool
    let text: String

    init(error: String) {
        succeeded = false
        text = error
    }

    fileprivate init(_ completion: Completion) {
        let json: JSON? = completion.isJSON ? try? JSON(parsing: completion.body) : nil
        succeeded = completion.succeeded
        text = json.map { $0.string ?? $0.text(.spaced) } ?? completion.body
    }

    var description: String { (succeeded ? "" : "the error ") + JSON.string(text).text().shortened() }
}
