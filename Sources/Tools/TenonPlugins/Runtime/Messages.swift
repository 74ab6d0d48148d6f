import CTenon

/// How an operation or a request ended, in the terms of tenon.h.
package struct Completion: Sendable {
    package var status = Int32(TENON_OK)
    package var isJSON: Bool = false
    package var body: String = ""

    package var succeeded: Bool { status == TENON_OK }

    static let callEnded: Completion = .failure("The call has ended.", status: TENON_CANCELLED)
    static let oversized: Completion = .failure("The output is over the limit of \(Packet.maximumBody >> 20) MB.")

    static func failure(_ message: String, status: Int = TENON_TOOL_ERROR) -> Completion {
        Completion(status: Int32(status), body: message)
    }
}

extension Completion {
    package init(text: String, isError: Bool) { self = isError ? .failure(text) : Completion(body: text) }
}

/// The threads on which a plugin's `call` is entered.
enum Threading: UInt64 {
    /// One at a time, off the caller's thread.
    case serial
    /// A thread for each call.
    case concurrent
    /// The caller's own thread, for a plugin that promises not to block.
    case inline
}

/// Work for a plugin. Each is answered with one ``Completion``.
enum Operation: Sendable {
    /// Loads a library or a binding, and answers with the manifest.
    case load(path: String)
    case open(settings: String, threading: Threading)
    case call(tool: String, arguments: String)
    case close
}

/// What a host says to the code that runs a plugin, whether that is in the same process or a worker.
enum HostMessage: Sendable {
    case start(id: UInt64, Operation)
    case cancel(id: UInt64)
    case reply(request: UInt64, Completion)
}

/// What a host hears back.
enum PluginMessage: Sendable {
    case completed(id: UInt64, Completion)
    case log(level: Int32, String)
    case progress(id: UInt64, fraction: Double, String)
    case request(id: UInt64, call: UInt64, method: String, json: String)
    case fault(String)
    case printed(String)
    /// Nothing more will come. The cause completes the sentence "The plugin …".
    case ended(cause: String)
}

/// Carries messages to one session of a plugin.
protocol Transport: Sendable {
    func send(_ message: HostMessage)

    /// Gives up on the plugin at once, and reports ``PluginMessage/ended(cause:)``.
    func stop(cause: String)
}
