import CTenon
import TenonJSON

/// The host's table, as one session and perhaps one of its calls see it.
struct HostLink: @unchecked Sendable {
    private final class PendingRequest {
        let continuation: CheckedContinuation<String, any Error>

        init(_ continuation: CheckedContinuation<String, any Error>) { self.continuation = continuation }
    }

    @TaskLocal static var current: HostLink?

    let settings: JSON
    var call: tenon_id = 0
    private let host: tenon_host
    private let session: tenon_id

    init(_ host: tenon_host, session: tenon_id, settings: String) throws {
        self.host = host
        self.session = session
        self.settings = try JSON(parsing: settings)
    }

    var isCancelled: Bool { host.is_cancelled(call) != 0 }

    func complete(status: Int, format: Int = TENON_FORMAT_TEXT, _ body: String) {
        body.withTenonText { host.complete(call, Int32(status), Int32(format), $0) }
    }

    func log(_ message: String, level: Int32) { message.withTenonText { host.log(session, level, $0) } }

    func reportProgress(_ fraction: Double, _ message: String) {
        message.withTenonText { host.progress(call, fraction, $0) }
    }

    func request(_ method: String, _ parameters: JSON) async throws -> JSON {
        let onReply: tenon_reply = { user, status, body in
            guard let user else { return }
            Unmanaged<PendingRequest>.fromOpaque(user).takeRetainedValue().continuation
                .resume(with: status == TENON_OK ? .success(String(body)) : .failure(ToolFailure(String(body))))
        }
        let answer = try await withCheckedThrowingContinuation { continuation in
            let reply: UnsafeMutableRawPointer = Unmanaged.passRetained(PendingRequest(continuation)).toOpaque()
            method.withTenonText { method in
                parameters.text().withTenonText { host.request(call, method, $0, onReply, reply) }
            }
        }
        return try JSON(parsing: answer)
    }
}
