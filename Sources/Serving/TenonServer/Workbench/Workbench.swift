import Foundation
import Synchronization
import TenonAgents
import TenonHTTP
import TenonJSON
import TenonSession

/// The page at `/`, and what it asks of the server. Every answer to it is a stream of events.
final class Workbench: Sendable {
    /// One request of a page.
    struct Visit: Sendable {
        let exchange: Exchange
        /// Whether it showed the server's key or the token, and so speaks for whoever started the server.
        let isTrusted: Bool

        func send(_ event: JSON) { exchange.send(event: event.text(), headers: [:]) }
    }

    /// A call or a turn, which may yet be undone or saved as cases.
    struct Deed: Sendable {
        typealias Undo = @Sendable () async throws -> (succeeded: Bool, messages: [String])

        let id: String = UUID().uuidString
        let trace: Trace
        let undo: Undo
    }

    static let page: String = String(decoding: PackageResources.workbench_html, as: UTF8.self)
        .replacing("/* workbench.css */", with: String(decoding: PackageResources.workbench_css, as: UTF8.self))
        .replacing("/* workbench.js */", with: String(decoding: PackageResources.workbench_js, as: UTF8.self))

    /// The page may load nothing, talk only to this server, and be framed by no other.
    static let headers: [String: String] = [
        "Content-Type": "text/html; charset=utf-8", "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Content-Security-Policy":
            "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'",
    ]

    private static let mostDeeds: Int = 200
    private static let needsToken: String = "Open the workbench by the link that 'tenon serve' printed."

    let model: any LanguageModel
    let agents: [(name: String, team: Team)]
    let options: Server.Options
    let builder: ProjectBuilder
    let forms = FormSession()
    let chats = Mutex<[Chat]>([])
    /// A server that has a key needs none.
    let token: String?
    private let deeds = Mutex<[Deed]>([])
    private let questions = Mutex<[String: AsyncStream<Bool>.Continuation]>([:])
    /// A second press of the button must not revert anything twice.
    private let undoing = CallGate(capacity: 1)

    var team: Team { agents[0].team }

    init(model: any LanguageModel, agents: [(name: String, team: Team)], options: Server.Options) {
        self.model = model
        self.agents = agents
        self.options = options
        builder = ProjectBuilder(plugins: agents.flatMap(\.team.plugins))
        token =
            options.key == nil ? (0..<2).map { _ in String(UInt64.random(in: .min ... .max), radix: 36) }.joined() : nil
    }

    func answer(_ exchange: Exchange, body: [UInt8]) async throws {
        // Hashes are compared, so that the time taken says nothing of the token.
        let shown = SHA256.hexDigest(of: (exchange.headers["Workbench-Token"] ?? "").utf8)
        let visit = Visit(exchange: exchange, isTrusted: token.map { SHA256.hexDigest(of: $0.utf8) == shown } ?? true)
        guard exchange.method == "POST" else { return try await watch(for: visit) }
        let request = JSONReader(try await offPool { try Self.json(in: body) }, source: "The request")
        do {
            let action = try request.required("action").string()
            guard visit.isTrusted || ["call", "chat"].contains(action) else {
                throw Rejection(403, "token_needed", "That needs the workbench's token. \(Self.needsToken)")
            }
            switch action {
            case "call": try await call(request, for: visit)
            case "chat": try await chat(request, for: visit)
            case "decide": try decide(request, for: visit)
            case "undo": try await undo(request, for: visit)
            case "save": try save(deed(named: request), for: visit)
            case "test": try await test(plugin(named: request), for: visit)
            case "build": visit.send(["built": .bool(await builder.build(try plugin(named: request)))])
            default: throw request.fault("has an unknown action.")
            }
        } catch let error as TenonError where error.code == .invalidInput {
            throw Rejection(400, error.code.rawValue, error.message)
        }
    }

    static func json(in text: some Collection<UInt8>) throws -> JSON {
        do {
            return try JSON(parsing: Array(text))
        } catch {
            throw Rejection(400, "invalid_json", "That is not valid JSON: \(error).")
        }
    }

    // MARK: Approval

    /// Lets through what the server's flags do, and asks the page about the rest.
    func approve(_ call: LanguageModelSession.PendingCall, by team: Team, for visit: Visit) async throws
        -> LanguageModelSession.Approval
    {
        let standing = try await team.observer.approver(call)
        guard let refusal = standing.reason else { return standing }
        guard visit.isTrusted else { return .deny("\(refusal) To be asked: \(Self.needsToken)") }
        let preview = try await call.preview()
        let id = UUID().uuidString
        let (answers, sink) = AsyncStream<Bool>.makeStream()
        questions.withLock { $0[id] = sink }
        defer { questions.withLock { $0[id] = nil } }
        let question: JSON = [
            "id": .string(id), "tool": .string(call.toolName), "arguments": .string(call.arguments.jsonString),
            "repeat": .bool(call.isRepeat), preview?.isDiff == true ? "diff" : "text": preview.map { .string($0.text) },
        ]
        visit.send(["approval": question])
        let answer = await answers.first { _ in true }
        try Task.checkCancellation()
        return answer == true ? .approve : .deny
    }

    private func decide(_ request: JSONReader, for visit: Visit) throws {
        let (id, approves) = (try request.required("id").string(), try request.required("approve").bool())
        guard let sink = questions.withLock({ $0.removeValue(forKey: id) }) else {
            throw Rejection(409, "not_waiting", "That call no longer waits for approval.")
        }
        sink.yield(approves)
        visit.send(["approved": .bool(approves)])
    }

    // MARK: Deeds

    func keep(_ deed: Deed) { deeds.withLock { $0 = $0.suffix(Self.mostDeeds - 1) + [deed] } }

    private func deed(named request: JSONReader) throws -> Deed {
        let id = try request.required("id").string()
        guard let deed = deeds.withLock({ $0.first { $0.id == id } }) else {
            throw Rejection(
                404, "forgotten", "The server keeps only its last \(Self.mostDeeds) calls and turns, and not this one.")
        }
        return deed
    }

    private func undo(_ request: JSONReader, for visit: Visit) async throws {
        let deed = try deed(named: request)
        try await undoing.enter()
        defer { undoing.leave() }
        // An undo goes on to its end, even if the page is closed.
        let outcome = try await Task { try await deed.undo() }.value
        visit.send(["undone": .bool(outcome.succeeded), "messages": .array(outcome.messages.map(JSON.string))])
    }
}
