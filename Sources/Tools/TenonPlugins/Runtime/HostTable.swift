import CTenon
import TenonSDK

/// The host's side of tenon.h. Each function finds its ``Runner`` from an id, so a late call is harmless.
enum HostTable {
    nonisolated(unsafe) static let pointer: UnsafePointer<tenon_host> = {
        let pointer = UnsafeMutablePointer<tenon_host>.allocate(capacity: 1)
        pointer.initialize(
            to: tenon_host(
                size: UInt32(MemoryLayout<tenon_host>.size),
                complete: { HostTable.complete($0, status: $1, format: $2, body: $3) },
                is_cancelled: { Runner.owning($0)?.isCancelled($0) ?? true ? 1 : 0 },
                log: { Runner.owning($0)?.emit(.log(level: $1, String($2))) },
                progress: { Runner.owning($0)?.reportProgress(of: $0, fraction: $1, String($2)) },
                request: { HostTable.request($0, method: $1, json: $2, reply: $3, user: $4) }))
        return UnsafePointer(pointer)
    }()

    private static func complete(_ call: UInt64, status: Int32, format: Int32, body: tenon_text) {
        guard let runner = Runner.owning(call) else { return }
        guard body.count <= Packet.maximumBody else { return runner.complete(call, .oversized) }
        let text = String(validating: body.buffer, as: UTF8.self)
        if text == nil { runner.emit(.fault("A call's output is not valid UTF-8.")) }
        runner.complete(
            call, Completion(status: status, isJSON: format == TENON_FORMAT_JSON, body: text ?? String(body)))
    }

    private static func request(
        _ call: UInt64, method: tenon_text, json: tenon_text, reply: tenon_reply?, user: UnsafeMutableRawPointer?
    ) {
        nonisolated(unsafe) let user = user
        let deliver: @Sendable (Completion) -> Void = { answer in
            answer.body.withTenonText { reply?(user, answer.status, $0) }
        }
        guard let runner = Runner.owning(call) else { return deliver(.callEnded) }
        runner.request(for: call, method: String(method), json: String(json), reply: deliver)
    }
}
