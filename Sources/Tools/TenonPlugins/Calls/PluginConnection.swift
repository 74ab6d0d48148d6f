import CTenon
import Foundation
import Synchronization
import TenonJSON
package import TenonSDK
import TenonSupport

/// One run of a plugin's code, in a worker or in this process: load it, open it, call it, close it.
///
/// It passes calls on as they come. Validating them, queueing them and starting again are its user's jobs.
package final class PluginConnection: Sendable {
    /// Why an operation has no result.
    package enum Interruption: Error, Equatable {
        /// The plugin is gone. The cause completes the sentence "The plugin …".
        case ended(cause: String)
        case timedOut(Duration)

        /// Completes the sentence "The plugin …".
        package var cause: String {
            switch self {
            case .ended(let cause): cause
            case .timedOut(let limit): "timed out after \(JSON(limit.seconds).text().replacing(/\.0$/, with: "")) s"
            }
        }
    }

    /// A short limit on calls must not keep a plugin from starting on a busy machine.
    private static let leastStartTimeout: Duration = .seconds(10)

    private let file: PluginFile
    private let timeout: Duration
    private let closeTimeout: Duration
    private let events: EventRelay
    private let operations: PendingOperations
    private let transport: any Transport
    /// The single files that were granted, each with its identity at the start.
    private let grantedFiles: [(path: String, identity: UInt64?)]

    /// Starts a worker that can reach `permissions`, which must be resolved, unless `options` ask for less isolation.
    package init(_ file: PluginFile, permissions: Plugin.Permissions, options: Plugin.Options) throws {
        self.file = file
        let paths = options.isolation == .sandboxed ? permissions.read + permissions.write : []
        grantedFiles = paths.filter { !URL(filePath: $0).isFolder }.map { ($0, Self.identity(of: $0)) }
        timeout = options.timeout
        closeTimeout = max(options.grace, .seconds(2))
        events = EventRelay(plugin: file.url.lastPathComponent, options: options)
        operations = PendingOperations(events: events, grace: options.grace)
        transport =
            options.isolation == .inProcess
            ? Runner(emit: operations.receive)
            : try WorkerProcess(for: file, permissions: permissions, options: options, emit: operations.receive)
        operations.attach(transport)
    }

    deinit { transport.stop(cause: "was closed") }

    package var hasEnded: Bool { operations.hasEnded }

    /// Whether a file that was granted has been replaced by another.
    var hasLostFiles: Bool { grantedFiles.contains { Self.identity(of: $0.path) != $0.identity } }

    private static func identity(of path: String) -> UInt64? {
        (try? FileManager.default.attributesOfItem(atPath: path))?[.systemFileNumber] as? UInt64
    }

    /// The worker's process, while it lives.
    package var processID: Int32? { (transport as? WorkerProcess)?.pid }

    package func load() async throws -> Manifest {
        let failure = "Cannot load \(file.url.path)."
        let text = try await start(.load(path: file.url.path), orSay: failure)
        do {
            let manifest = try Manifest(parsing: text)
            events.name(manifest.name)
            return manifest
        } catch let error as JSON.SyntaxError {
            throw TenonError(.invalidPlugin, "\(failure) Its manifest is not valid JSON: \(error).")
        } catch {
            throw TenonError(.invalidPlugin, "\(failure) \(error)")
        }
    }

    package func open(_ manifest: Manifest, grant: Grant) async throws {
        events.hide(grant.hiddenValues)
        let threading: Threading = manifest.isNonblocking ? .inline : manifest.isConcurrent ? .concurrent : .serial
        _ = try await start(
            .open(settings: grant.settings.text(), threading: threading),
            orSay: "Cannot start the plugin \(manifest.name).")
    }

    /// Makes a call and waits for it.
    ///
    /// After a cancellation or a timeout the plugin has a moment to complete the call, and is stopped if it does not.
    /// Throws ``Interruption`` or `CancellationError`.
    package func call(_ tool: String, arguments: String, request: ToolEnvironment.Request? = nil) async throws
        -> Completion
    {
        guard arguments.utf8.count <= Packet.maximumBody else {
            return .failure(
                "The arguments are over the limit of \(Packet.maximumBody >> 20) MB.", status: TENON_BAD_ARGUMENTS)
        }
        var completion = try await operations.perform(
            .call(tool: tool, arguments: arguments), timeout: timeout, request: request)
        if completion.succeeded, completion.isJSON {
            // Written again, so that a secret has a known spelling however the plugin escaped it.
            let canonical: String? = try? JSON(parsing: completion.body).text()
            if canonical == nil { events.report(.fault, "\(tool) said that its output is JSON, and it is not.") }
            completion.isJSON = canonical != nil
            completion.body = canonical ?? completion.body
        }
        completion.body = events.scrub(completion.body)
        return completion
    }

    /// Lets the plugin end its session, and returns once its worker is gone. Throws if it crashes or hangs instead.
    package func close() async throws {
        let result: Result<Void, any Error>
        do {
            _ = try await operations.perform(.close, timeout: closeTimeout, request: nil)
            result = .success(())
        } catch {
            result = .failure(error)
        }
        transport.stop(cause: "was closed")
        await operations.ending()
        try result.get()
    }

    private func start(_ operation: Operation, orSay failure: String) async throws -> String {
        do {
            let completion = try await operations.perform(
                operation, timeout: max(timeout, Self.leastStartTimeout), request: nil)
            if completion.succeeded { return completion.body }
            throw TenonError(.invalidPlugin, "\(failure) \(events.scrub(completion.body))")
        } catch let interruption as Interruption {
            throw TenonError(.invalidPlugin, "\(failure) It \(interruption.cause).")
        }
    }
}
