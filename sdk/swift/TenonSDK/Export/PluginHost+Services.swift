import FoundationEssentials
import TenonJSON

extension PluginHost {
    /// What a program left behind.
    public struct ProgramResult: Sendable {
        /// Its exit status.
        public let status: Int
        /// Its standard output.
        public let output: String
        /// Its standard error.
        public let errors: String
    }

    /// A server's response.
    public struct Response: Sendable {
        /// The HTTP status.
        public let status: Int
        /// The headers, by their names in lower case.
        public let headers: [String: String]
        /// The body.
        public let bytes: [UInt8]

        /// The body as text, or `nil` if it is not UTF-8.
        public var text: String? { String(validating: bytes, as: UTF8.self) }
    }

    /// The path of the plugin's private folder, if it declares ``PluginPermission/data``.
    public static var dataFolder: String? { HostLink.current?.settings["data"]?.string }

    /// Runs a program that the plugin declares, in the plugin's sandbox. No shell reads the arguments.
    public static func run(
        _ program: String, _ arguments: [String] = [], input: String? = nil, directory: String? = nil,
        environment: [String: String] = [:]
    ) async throws -> ProgramResult {
        try await run([
            "program": .string(program), "arguments": .array(arguments.map(JSON.string)),
            "input": input.map(JSON.string), "directory": directory.map(JSON.string),
            "environment": .object(JSON.Object(environment.map { ($0, .string($1)) })),
        ])
    }

    /// Runs a program on input that need not be text, and throws if it has not ended within `timeLimit`.
    public static func run(_ program: String, _ arguments: [String] = [], bytes: [UInt8], timeLimit: Duration? = nil)
        async throws -> ProgramResult
    {
        try await run([
            "program": .string(program), "arguments": .array(arguments.map(JSON.string)),
            "base64": .string(Data(bytes).base64EncodedString()), "seconds": timeLimit.map { JSON($0 / .seconds(1)) },
        ])
    }

    private static func run(_ parameters: JSON) async throws -> ProgramResult {
        let result = try await request(.runProgram, parameters)
        return ProgramResult(
            status: result["status"]?.int ?? 0, output: result["output"]?.string ?? "",
            errors: result["errors"]?.string ?? "")
    }

    /// Has the host make an HTTP request to a host that the plugin declares. Any status counts as a response.
    public static func fetch(
        _ url: String, method: String = "GET", headers: [String: String] = [:], body: String? = nil
    ) async throws -> Response {
        let fields = JSON.Object(headers.map { ($0, .string($1)) })
        let result = try await request(
            .sendRequest,
            ["url": .string(url), "method": .string(method), "headers": .object(fields), "body": body.map(JSON.string)])
        let binary = result["base64"]?.string.flatMap { Data(base64Encoded: $0) }
        return Response(
            status: result["status"]?.int ?? 0,
            headers: (result["headers"]?.object ?? [:]).reduce(into: [:]) { $0[$1.key] = $1.value.string },
            bytes: binary.map(Array.init) ?? Array((result["body"]?.string ?? "").utf8))
    }

    /// Text as one part of a URL, whatever characters it has.
    public static func escaped(_ text: String) -> String {
        text.utf8.map { byte in
            let character = Character(Unicode.Scalar(byte))
            let isPlain = character.isASCII && (character.isLetter || character.isNumber || "-._~".contains(character))
            return isPlain ? String(character) : "%" + String(0x100 + Int(byte), radix: 16, uppercase: true).dropFirst()
        }
        .joined()
    }

    /// Adds an image to the call's output. `type` is `image/png`, `image/jpeg`, `image/gif` or `image/webp`.
    public static func attachImage(_ bytes: [UInt8], type: String = "image/png") async throws {
        _ = try await request(
            .attachImage, ["type": .string(type), "base64": .string(Data(bytes).base64EncodedString())])
    }

    /// Has the host's embedding model turn up to 512 texts into vectors. It throws ``ToolFailure`` if there is none.
    public static func embed(_ texts: [String]) async throws -> Embeddings {
        let result = try await request(.embed, ["texts": .array(texts.map(JSON.string))])
        return Embeddings(
            model: result["model"]?.string ?? "",
            vectors: (result["vectors"]?.array ?? []).map { ($0.array ?? []).map { Float($0.double ?? 0) } })
    }

    private static func request(_ method: HostServices.Method, _ parameters: JSON) async throws -> JSON {
        try await request(method.rawValue, GeneratedContent(exactly: parameters)).json
    }
}
