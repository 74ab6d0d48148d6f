import CCurl
import FoundationEssentials
import Synchronization
import TenonSupport

/// A libcurl multi handle, which holds a connection open between transfers. One transfer uses it at a time.
final class CurlConnection: @unchecked Sendable {
    private static let isInitialized: Bool = curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK

    fileprivate let handle: UnsafeMutableRawPointer

    init() throws(HTTPError) {
        guard Self.isInitialized, let handle = curl_multi_init() else { throw .failed(reason: "libcurl did not start") }
        self.handle = handle
    }

    deinit { curl_multi_cleanup(handle) }
}

/// One request in libcurl's hands. It makes progress only while a reader waits, which is what holds a fast server back.
///
/// It has one reader at a time, and only `isCancelled` is touched from elsewhere.
final class CurlTransfer: @unchecked Sendable {
    /// libcurl reads up to a hundred times this much in one go.
    private static let receiveSize: Int = 128 << 10
    private static let chunkSize: Int = 256 << 10

    private let connection: CurlConnection
    private let handle: UnsafeMutableRawPointer
    private let timeout: Duration
    private let unpackingLimit: Int
    private let onEnd: @Sendable () -> Void
    private let isCancelled = Atomic<Bool>(false)
    private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
    private var headerList: UnsafeMutablePointer<curl_slist>?

    private var addressList: UnsafeMutablePointer<curl_slist>?
    private var headers = HTTPHeaders()
    private var hasHead: Bool = false
    private var received: ArraySlice<UInt8> = []
    private var result: CURLcode?

    /// Prepares a request. `onEnd` runs once the connection is free for another.
    init(
        _ request: HTTPRequest, environment: [String: String], over connection: CurlConnection,
        onEnd: @escaping @Sendable () -> Void
    ) throws(HTTPError) {
        guard let handle = curl_easy_init() else { throw .failed(reason: "libcurl did not start") }
        self.handle = handle
        self.connection = connection
        self.onEnd = onEnd
        timeout = request.timeout
        unpackingLimit = request.unpackingLimit ?? .max
        errorText.initialize(to: 0)
        describe(request)
        pinAddresses(of: request)
        applyCertificates(from: environment)
        installCallbacks()
        curl_multi_add_handle(connection.handle, handle)
    }

    deinit {
        curl_multi_remove_handle(connection.handle, handle)
        curl_easy_cleanup(handle)
        curl_slist_free_all(headerList)
        curl_slist_free_all(addressList)
        errorText.deallocate()
        onEnd()
    }

    func head() async throws -> (status: Int, headers: HTTPHeaders) {
        try await wait { $0.hasHead }
        guard hasHead else { throw HTTPError.failed(reason: "it sent no answer") }
        return (tenon_curl_status(handle), headers)
    }

    @Sendable func nextChunk() async throws -> [UInt8]? {
        try await wait { !$0.received.isEmpty }
        let chunk = Array(received.prefix(Self.chunkSize))
        received = chunk.count < received.count ? received.dropFirst(chunk.count) : []
        return chunk.isEmpty ? nil : chunk
    }

    // MARK: Waiting

    /// Runs the transfer until something is there or it has ended. What arrived before a failure is still delivered.
    private func wait(until isReady: @escaping @Sendable (CurlTransfer) -> Bool) async throws {
        try Task.checkCancellation()
        if !isReady(self), result == nil {
            try await withTaskCancellationHandler {
                try await offPool { try self.run(until: isReady) }
            } onCancel: {
                isCancelled.store(true, ordering: .relaxed)
                curl_multi_wakeup(connection.handle)
            }
        }
        guard !isReady(self), let result, result != CURLE_OK else { return }
        let reason = errorText.pointee == 0 ? String(cString: curl_easy_strerror(result)) : String(cString: errorText)
        throw result == CURLE_OPERATION_TIMEDOUT ? HTTPError.timedOut : .failed(reason: reason)
    }

    private func run(until isReady: (CurlTransfer) -> Bool) throws {
        let deadline = ContinuousClock.now + timeout.clampedForClock
        while true {
            var count: Int32 = 0
            let status = curl_multi_perform(connection.handle, &count)
            guard status == CURLM_OK else {
                throw HTTPError.failed(reason: String(cString: curl_multi_strerror(status)))
            }
            result = curl_multi_info_read(connection.handle, &count)?.pointee.data.result
            if isReady(self) || result != nil { return }
            if isCancelled.load(ordering: .relaxed) { throw CancellationError() }
            let milliseconds = ((deadline - .now).seconds * 1000).rounded(.up)
            guard milliseconds > 0 else { throw HTTPError.timedOut }
            curl_multi_poll(connection.handle, nil, 0, Int32(clamping: Int(milliseconds)), nil)
        }
    }

    // MARK: Options

    private func describe(_ request: HTTPRequest) {
        tenon_curl_set_text(handle, CURLOPT_URL, request.url.absoluteString)

        tenon_curl_set_text(handle, CURLOPT_USERAGENT, "tenon/\(tenonVersion)")
        tenon_curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        tenon_curl_set_number(handle, CURLOPT_BUFFERSIZE, Self.receiveSize)
        if request.unpackingLimit != nil { tenon_curl_set_text(handle, CURLOPT_ACCEPT_ENCODING, "") }
        // A proxy's own answer to CONNECT must not pass for the server's.
        tenon_curl_set_number(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
        if let body = request.body {
            tenon_curl_set_number(handle, CURLOPT_POSTFIELDSIZE, body.count)
            tenon_curl_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, body + [0])
        }
        tenon_curl_set_number(handle, CURLOPT_NOBODY, request.method == "HEAD" ? 1 : 0)
        tenon_curl_set_text(handle, CURLOPT_CUSTOMREQUEST, request.method)
        // An empty Expect keeps libcurl from waiting for leave to send a large body.
        for line in request.headers.fields.map({ "\($0): \($1)" }) + ["Expect:"] {
            headerList = curl_slist_append(headerList, line)
        }
        tenon_curl_set_pointer(handle, CURLOPT_HTTPHEADER, headerList)
    }

    private func pinAddresses(of request: HTTPRequest) {
        if let path = request.socketPath {
            tenon_curl_set_text(handle, CURLOPT_UNIX_SOCKET_PATH, path)
            tenon_curl_set_text(handle, CURLOPT_NOPROXY, "*")
        }
        guard !request.addresses.isEmpty, let host = request.url.host() else { return }
        // A private address means something else to a proxy.
        if !request.addresses.contains(where: \.isPublic) { tenon_curl_set_text(handle, CURLOPT_NOPROXY, "*") }
        guard IPAddress(host) == nil else { return }
        let port = request.url.port ?? (request.url.scheme?.lowercased() == "https" ? 443 : 80)
        addressList = curl_slist_append(
            nil, "\(host):\(port):\(request.addresses.map(\.description).joined(separator: ","))")
        tenon_curl_set_pointer(handle, CURLOPT_RESOLVE, addressList)
    }

    /// libcurl reads the proxy variables itself, and leaves these to the program.
    private func applyCertificates(from environment: [String: String]) {
        let variables = environment.filter { !$0.value.isEmpty }
        if let file = variables["SSL_CERT_FILE"] ?? variables["CURL_CA_BUNDLE"] {
            tenon_curl_set_text(handle, CURLOPT_CAINFO, file)
        }
        if let folder = variables["SSL_CERT_DIR"] { tenon_curl_set_text(handle, CURLOPT_CAPATH, folder) }
    }

    private func installCallbacks() {
        let context = Unmanaged.passUnretained(self).toOpaque()
        tenon_curl_set_pointer(handle, CURLOPT_ERRORBUFFER, errorText)
        tenon_curl_set_pointer(handle, CURLOPT_HEADERDATA, context)
        tenon_curl_set_pointer(handle, CURLOPT_WRITEDATA, context)
        tenon_curl_set_writer(handle, CURLOPT_HEADERFUNCTION) { start, _, count, context in
            let line = String(decoding: UnsafeRawBufferPointer(start: start, count: count), as: UTF8.self)
            CurlTransfer.from(context)?.read(headerLine: line)
            return count
        }
        tenon_curl_set_writer(handle, CURLOPT_WRITEFUNCTION) { start, _, count, context in
            guard let transfer = CurlTransfer.from(context), transfer.received.count <= transfer.unpackingLimit else {
                return 0
            }
            transfer.received += UnsafeRawBufferPointer(start: start, count: count)
            return count
        }
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> CurlTransfer? {
        context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private func read(headerLine line: String) {
        guard !hasHead else { return }
        if let field = line.wholeMatch(of: /([^:\s]+):\s*(.*?)\s*/) {
            headers[String(field.1)] = String(field.2)
        } else if line.allSatisfy(\.isWhitespace) {
            // A status below 200 is only an interim response.
            hasHead = tenon_curl_status(handle) >= 200
            if !hasHead { headers = HTTPHeaders() }
        }
    }
}
