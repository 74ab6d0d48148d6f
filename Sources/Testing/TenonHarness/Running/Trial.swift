import FoundationEssentials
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
    }

    let allowance: Allowance
    let scratch: Scratch
    let log = EventLog()
    let connection: PluginConnection
    private let subject: Subject
    private let rights: Allowance.Rights?
    private let options: Plugin.Options
    private let session = HostServices()

    /// Starts the plugin, lets `body` use it, and closes it.
    @discardableResult
    static func run<Value>(
        _ subject: Subject, under conditions: Conditions = Conditions(), body: (Trial) async throws -> Value
    ) async throws -> Value {
        let trial = try Trial(subject, conditions: conditions)
        try await trial.start()
        let value = try await body(trial)
        try await trial.close()
        return value
    }

    private init(_ subject: Subject, conditions: Conditions) throws {
        self.subject = subject
        rights = conditions.rights
        scratch = try Scratch()
        allowance = try Allowance(rights ?? subject.rightsOfGeneratedCalls, for: subject, scratch: scratch.url.path)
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
        connection = try PluginConnection(subject.file, permissions: allowance.permissions, options: options)
    }

    /// Makes a call, whose arguments must be valid. An error from the tool is a result like any other.
    @discardableResult
    func call(_ tool: String, _ arguments: JSON, replies: [CannedReply] = []) async throws -> CallResult {
        let services = PluginServices(
            manifest: subject.manifest, grant: allowance.grant, permissions: allowance.permissions, options: options,
            standIn: standIn(preferring: replies), session: session.serve)
        let completion: Completion
        do {
            completion = try await connection.call(
                tool, arguments: arguments.text(), request: services.serve)
        } catch let interruption as PluginConnection.Interruption {
            throw breach(interruption, arguments: arguments)
        }
        try requireNoFault(arguments: arguments)
        if completion.succeeded { subject.recordSuccess(of: tool) }
        return CallResult(completion)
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

        try await starting { try await open() }
    }

    private func start() async throws {
        try await starting {
            _ = try await connection.load()
            try await open()
        }
    }

    private func open() async throws {
        if rights == nil {
            // Two examples may disagree about a path, and generated calls can do without either.
            for example in subject.manifest.tools.flatMap(subject.examples) { try? scratch.furnish(for: example) }
        }
        try await connection.open(subject.manifest, grant: allowance.grant)
    }

    /// A plugin may refuse to start when it is denied something that it declares.
    private func starting(_ work: () async throws -> Void) async throws {
        do {
            try await work()
        } catch let error as TenonError where error.code == .invalidPlugin {
            guard !connection.hasEnded, let flags = allowance.missingFlags(for: nil) else {
                throw Breach(kind: .crash, message: error.message + log.lastWords)
            }
            throw Obstacle(reason: "\(error.message)\nPass \(flags)\(rights == nil ? " --grant-generated" : "")")
        }
    }

    private func close() async throws {
        do {
            try await connection.close()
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
