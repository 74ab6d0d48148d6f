import Foundation
import Synchronization
import TenonGGUF
import TenonHTTP
import TenonJSON
import TenonSupport

/// Speaks to the Hugging Face hub, or to the mirror that `HF_ENDPOINT` names.
final class HubClient: Sendable {
    /// What the hub says of a file before it is downloaded.
    struct Description: Sendable {
        var commit: String?
        var size: Int?
        /// Only large files have one, which weights always are.
        var sha256: String?
    }

    private static let redirectLimit: Int = 10
    private static let mostRetries: Int = 5
    /// The hub counts requests over five minutes, so a spent limit is renewed within this many seconds.
    private static let longestDelay: Double = 330
    private static let listingLimit: Int = 32 << 20

    private let endpoint: URL
    private let token: String?
    /// Where the token comes from, for a message to name.
    private let tokenSource: String
    /// Once the hub has refused the token, requests go without it, which a public model allows.
    private let isTokenRefused = Atomic<Bool>(false)
    private let http: HTTPClient
    private let progress: PullProgress.Handler

    init(environment: [String: String], progress: @escaping PullProgress.Handler) throws {
        guard let url = URL(string: environment["HF_ENDPOINT"] ?? "https://huggingface.co"), url.isWebAddress else {
            throw TenonError(.invalidInput, "HF_ENDPOINT must start with http:// or https:// and name a host.")
        }
        endpoint = url
        self.progress = progress
        tokenSource = environment["HF_TOKEN"] == nil ? "the token of `hf auth login`" : "HF_TOKEN"
        http = HTTPClient(environment: environment)
        token = (environment["HF_TOKEN"] ?? Self.storedToken(environment))?.filter { $0.isASCII && !$0.isWhitespace }
        guard !["1", "true", "yes", "on"].contains(environment["HF_HUB_OFFLINE"]?.lowercased()) else {
            throw TenonError(
                .downloadFailed, "The model is not on this machine, and HF_HUB_OFFLINE forbids a download. Unset it.")
        }
    }

    /// The token that `hf auth login` keeps.
    private static func storedToken(_ environment: [String: String]) -> String? {
        let cache = environment["XDG_CACHE_HOME"] ?? environment["HOME"].map { $0 + "/.cache" }
        let path =
            environment["HF_TOKEN_PATH"]
            ?? (environment["HF_HOME"] ?? cache.map { $0 + "/huggingface" }).map { $0 + "/token" }
        return path.flatMap { try? TextFile(URL(filePath: $0), limit: 4096).text }
    }

    /// Returns `nil` if the repository has no such file.
    func describe(_ path: String, in repository: HubRepository) async throws -> Description? {
        var file = Description()
        let status = try await send(
            "HEAD", to: url(of: path, in: repository), for: repository,
            onHead: { response, url in
                // A large file lives on another host, and only the hub's own redirect carries its checksum.
                let head = response.headers
                let isLast = response.status == 200
                let tag = head["X-Linked-Etag"] ?? (isLast && url.origin == endpoint.origin ? head["ETag"] : nil)
                let size = head["X-Linked-Size"] ?? (isLast ? head["Content-Length"] : nil)
                file.sha256 = file.sha256 ?? tag?.wholeMatch(of: /(?:W\/)?"?([0-9a-f]{64})"?/).map { String($0.1) }
                file.size = file.size ?? size.flatMap { Int($0) }
                file.commit =
                    file.commit
                    ?? head["X-Repo-Commit"]?.wholeMatch(of: /[0-9a-f]{40}|[0-9a-f]{64}/).map { String($0.0) }
                return file.sha256 == nil || file.size == nil
            })
        return status == 404 ? nil : file
    }

    /// The commit that a repository's revision stands for, and the paths of its files.
    func list(_ repository: HubRepository) async throws -> (commit: String?, paths: [String]) {
        var body: [UInt8] = []
        let url = endpoint.appending(path: "api/models/\(repository)/revision/\(repository.revision)")
        let status = try await send(
            "GET", to: url, for: repository,
            onBody: { piece in
                body += piece
                guard body.count <= Self.listingLimit else {
                    throw failure("its list of files is too long", repository)
                }
            })
        guard status != 404 else {
            throw TenonError(
                .modelNotFound,
                "\(endpoint.origin) has no model \(repository) at the revision '\(repository.revision)'. Check the name."
            )
        }
        guard let json = try? JSON(parsing: body), let files = json["siblings"]?.array else {
            throw failure("its list of files is malformed", repository)
        }
        let commit: String? = json["sha"]?.string?.wholeMatch(of: /[0-9a-f]{40}|[0-9a-f]{64}/).map { String($0.0) }
        return (commit, files.compactMap { $0["rfilename"]?.string })
    }

    /// Passes on part of a file or, after calling `onRestart`, all of it from a server that knows no ranges.
    func read(
        _ path: String, in repository: HubRepository, range: Range<Int>, onRestart: () throws -> Void,
        onBody: ([UInt8]) async throws -> Void
    ) async throws {
        let status = try await send(
            "GET", to: url(of: path, in: repository), for: repository,
            headers: ["Range": "bytes=\(range.lowerBound)-\(range.upperBound - 1)"],
            onHead: { response, _ in
                if response.status == 200 { try onRestart() }
                return true
            }, onBody: onBody)
        if status == 404 { throw failure("\(path) is no longer there", repository) }
    }

    func failure(_ cause: String, _ repository: HubRepository) -> TenonError {
        TenonError(
            .downloadFailed,
            "Cannot download \(repository) from \(endpoint.origin): \(cause). Try again; the download resumes where it stopped."
        )
    }

    private func url(of path: String, in repository: HubRepository) -> URL {
        endpoint.appending(path: "\(repository)/resolve/\(repository.revision)/\(path)")
    }

    /// Follows redirects for as long as `onHead` returns true. The result is the status: 404, or one below 400.
    private func send(
        _ method: String, to first: URL, for repository: HubRepository, headers: [String: String] = [:],
        onHead: (HTTPResponse, URL) throws -> Bool = { _, _ in true },
        onBody: ([UInt8]) async throws -> Void = { _ in }
    ) async throws -> Int {
        var url = first
        do {
            for _ in 0...Self.redirectLimit {
                let request = HTTPRequest(method, url, headers: HTTPHeaders(headers), timeout: .seconds(120))
                let response = try await sendPatiently(request, for: repository)
                if response.status == 404 { return response.status }
                guard response.status < 400 else { throw refusal(response, repository) }
                guard try onHead(response, url) else { return response.status }
                guard response.status >= 300 else {
                    while let chunk = try await response.nextChunk() { try await onBody(chunk) }
                    return response.status
                }
                guard let next = response.headers["Location"].flatMap({ URL(string: $0, relativeTo: url) }),
                    next.isWebAddress, next.scheme == "https" || endpoint.scheme == "http"
                else { throw refusal(response, repository) }
                url = next.absoluteURL
            }
        } catch let error as HTTPError {
            throw failure(error.description, repository)
        }
        throw failure("it redirects in a circle", repository)
    }

    /// Waits as long as a busy hub asks, a few times over.
    private func sendPatiently(_ request: HTTPRequest, for repository: HubRepository) async throws -> HTTPResponse {
        for attempt in 0..<Self.mostRetries {
            let response = try await sendWithToken(request)
            let delay = RetryDelay.requested(by: response) ?? RetryDelay.backOff(afterAttempt: attempt)
            guard RetryDelay.isTransient(response.status), delay <= Self.longestDelay else { return response }
            progress(PullProgress(.retrying, "\(repository) in \(Int(delay.rounded(.up))) s (HTTP \(response.status))"))
            try await Task.sleep(for: .seconds(delay))
        }
        return try await sendWithToken(request)
    }

    private func sendWithToken(_ request: HTTPRequest) async throws -> HTTPResponse {
        if let token, request.url.origin == endpoint.origin, !isTokenRefused.load(ordering: .relaxed) {
            var signed = request
            signed.headers["Authorization"] = "Bearer \(token)"
            let response = try await http.send(signed)
            guard response.status == 401 else { return response }
            isTokenRefused.store(true, ordering: .relaxed)
        }
        return try await http.send(request)
    }

    private func refusal(_ response: HTTPResponse, _ repository: HubRepository) -> TenonError {
        guard [401, 403].contains(response.status) else {
            return failure("it answered HTTP \(response.status)", repository)
        }
        let cause =
            response.headers["X-Error-Code"] == "GatedRepo" ? "is gated" : "is gated, private or misspelled"
        let request = "Ask for access at \(endpoint.origin)/\(repository), and"
        let remedy =
            if isTokenRefused.load(ordering: .relaxed) {
                "The hub refused \(tokenSource), which may have expired. Renew it."
            } else if token == nil {
                "\(request) set HF_TOKEN to an access token."
            } else {
                "\(request) check that \(tokenSource) belongs to that account."
            }
        return TenonError(.accessDenied, "\(repository) \(cause) (HTTP \(response.status)). \(remedy)")
    }
}
