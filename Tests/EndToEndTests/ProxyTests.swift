import Foundation
import ModelTestSupport
import TenonGGUF
import TenonSupport
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(2))) struct ProxyTests {
    /// A hub with one GGUF file, which breaks off the first download halfway.
    func hub(serving weights: [UInt8]) throws -> LoopbackServer {
        try LoopbackServer { request, response in
            if request.path.hasPrefix("/api/") {
                return response.send(body: #"{"siblings": [{"rfilename": "tiny-Q8_0.gguf"}]}"#.utf8)
            }
            guard request.path.hasSuffix(".gguf") else { return response.send(status: 404, body: []) }
            let start = request.headers["range"]?.split { !$0.isNumber }.first.flatMap { Int($0) } ?? 0
            let headers = [
                "Content-Length": "\(weights.count - start)", "X-Linked-Etag": "\"\(SHA256.hexDigest(of: weights))\"",
            ]
            guard request.method == "GET" else { return response.send(headers: headers, body: []) }
            response.send(
                status: 206, headers: headers, body: start == 0 ? weights[..<(weights.count / 2)] : weights[start...])
        }
    }

    @Test func aDownloadThatIsCutResumesThroughAProxy() async throws {
        let folder = try ScratchFolder()
        let weights = Array(try Data(contentsOf: RandomModel().write(to: folder["made.gguf"]).url))
        let hub = try hub(serving: weights)
        let port = try #require(hub.url.port)
        let signing = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=hub"
        let words = signing.components(separatedBy: " ") + ["-addext", "subjectAltName=IP:127.0.0.1"]
        try #require(await ChildProcess(words, in: folder.url).outcome().status == 0)
        let proxy = try ChildProcess(
            ["python3", Repository.fixture("tls_proxy.py").path, "\(port)", "certificate.pem", "key.pem"],
            in: folder.url)
        defer { proxy.send(signal: SIGKILL) }
        while !proxy.output.hasSuffix("\n") { try await Task.sleep(for: .milliseconds(20)) }

        var environment = [
            "TENON_HOME": folder["home"].path, "HF_ENDPOINT": "https://127.0.0.1:\(port)", "no_proxy": "",
            "NO_PROXY": "",
            "https_proxy": "http://127.0.0.1:\(proxy.output.dropLast())",
        ]
        let distrusted = try await tenon("pull", "acme/tiny", environment: environment)
        #expect(distrusted.status == 1 && distrusted.errors.contains("certificate"))
        #expect(hub.requests.isEmpty)

        environment["SSL_CERT_FILE"] = folder["certificate.pem"].path
        let pull = try await tenon("pull", "acme/tiny", environment: environment)
        try #require(pull.status == 0, "\(pull.errors)")
        #expect(Array(try Data(contentsOf: URL(filePath: String(pull.output.dropLast())))) == weights)
        #expect(hub.requests.last?.headers["range"]?.hasPrefix("bytes=\(weights.count / 2)-") == true)
    }
}
