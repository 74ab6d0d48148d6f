import Foundation
import Synchronization
package import TenonHTTP
package import TenonJSON
package import TenonSDK
import TenonSupport

/// The host services that depend on a plugin's grant or options, for one call. The rest are passed on to the session.
package final class PluginServices: Sendable {
    /// Answers a request in place of the network, or returns `nil` to let it go out.
    package typealias StandIn = @Sendable (HTTPRequest) throws -> HTTPResponse?

    private static let mostImages: Int = 8
    /// The vectors of this many texts fit an answer.
    private static let mostTexts: Int = 512
    private static let mostTextBytes: Int = 1 << 20

    private let manifest: Manifest
    private let grant: Grant
    private let permissions: Plugin.Permissions
    private let options: Plugin.Options
    private let standIn: StandIn?
    private let session: ToolEnvironment.Request
    private let attached = Mutex<[URL]>([])

    /// `permissions` are those of the plugin's worker, which may be fewer than the grant's.
    package init(
        manifest: Manifest, grant: Grant, permissions: Plugin.Permissions, options: Plugin.Options,
        standIn: StandIn? = nil,
        session: @escaping ToolEnvironment.Request
    ) {
        self.manifest = manifest
        self.grant = grant
        self.permissions = permissions
        self.options = options
        self.standIn = standIn
        self.session = session
    }

    /// The images that the call has added to its output.
    var images: [MessagePart] { attached.withLock { $0 }.map { .image($0, label: nil) } }

    @Sendable package func serve(_ method: String, _ parameters: JSON) async throws -> JSON {
        let request = JSONReader(parameters, source: method)
        switch HostServices.Method(rawValue: method) {
        case .runProgram: return try await run(request)
        case .sendRequest: return try await fetcher.fetch(request)
        case .attachImage: return try attach(request)
        case .embed: return try await embed(request)
        default: return try await session(method, parameters)
        }
    }

    private var isSandboxed: Bool { options.isolation == .sandboxed }

    private var declared: Plugin.Permissions {
        manifest.allPermissions.substituting(grant.configuration).resolved(from: options.workingDirectory)
    }

    private var fetcher: Fetcher {
        let credentials = manifest.credentials.compactMap { credential -> Fetcher.Key? in
            let host = Plugin.Permissions(programs: [], hosts: [credential.host]).substituting(grant.configuration)
                .hosts[0]
            guard let pattern = HostPattern(host), !pattern.isWildcard, let value = grant.secrets[credential.secret]
            else { return nil }
            return Fetcher.Key(host: pattern, place: credential.place, value: value)
        }
        return Fetcher(
            declared: declared, granted: permissions.union(Plugin.Permissions(network: !isSandboxed)),
            keys: credentials,
            redactor: Redactor(secrets: grant.hiddenValues), timeout: options.timeout, standIn: standIn,
            onUndeclared: deny)
    }

    private func run(_ request: JSONReader) async throws -> JSON {
        let name = try request.required("program").string()
        let wanted = Plugin.Permissions(programs: [name], hosts: []).resolved(from: options.workingDirectory)
        guard wanted.subtracting(declared).isEmpty else {
            deny("run \(name)")
            throw ToolFailure("The plugin does not declare the program \(name). Add it to its permissions.")
        }
        guard !isSandboxed || wanted.subtracting(permissions).isEmpty else {
            throw ToolFailure("The plugin may not run \(name). To allow that, pass \(wanted.flags)")
        }
        guard let path = Subprocess.locate(wanted.programs[0]) else {
            throw ToolFailure("The program \(name) is not installed.")
        }
        var environment = Sandbox.environment(from: options.environment)
        environment["PATH"] = options.environment["PATH"]
        for (key, value) in try request.table("environment") {
            // These would have the loader run other code, in the host's process too before it is confined.
            guard !key.hasPrefix("LD_"), !key.contains("=") else { throw value.fault("may not be set.") }
            environment[key] = try value.string()
        }
        let input = try request["base64"].map(Self.bytes) ?? Array(request["input"]?.string().utf8 ?? "".utf8)
        let arguments = try [name] + request.strings("arguments")
        let directory = try (request["directory"]?.string() ?? ".").resolvingPath(from: options.workingDirectory)
        let sandbox = isSandboxed ? ProgramSandbox(permissions: permissions, memoryLimit: options.memoryLimit) : nil
        let seconds = min(max(request["seconds"]?.json.double ?? .infinity, 0), Double(Int32.max))
        let outcome = try await withDeadline(.now + .seconds(seconds)) { [environment] in
            try await Subprocess.run(input: input, limit: Packet.maximumBody / 4) { streams in
                try Subprocess(
                    path, arguments: arguments, environment: environment, directory: URL(filePath: directory),
                    streams: streams, in: sandbox)
            }
        }
        guard let outcome else { throw ToolFailure("\(name) was stopped at its limit of \(JSON(seconds).text()) s.") }
        guard case .exited(let status) = outcome.termination else {
            throw ToolFailure("\(name) \(outcome.termination).")
        }
        return [
            "status": JSON(status), "output": .string(String(decoding: outcome.output, as: UTF8.self)),
            "errors": .string(outcome.errors),
        ]
    }

    private func embed(_ request: JSONReader) async throws -> JSON {
        let field = try request.required("texts")
        let texts = try field.elements().map { try $0.string() }
        guard texts.count <= Self.mostTexts, texts.reduce(0, { $0 + $1.utf8.count }) <= Self.mostTextBytes else {
            throw field.fault(
                "may hold \(Self.mostTexts) texts and \(Self.mostTextBytes >> 20) MB. Send them in parts.")
        }
        guard let model = options.embeddingModel else {
            throw ToolFailure("The host has no embedding model. An app sets one as Plugin.Options.embeddingModel.")
        }
        let embeddings = try await model.embed(texts)
        let vectors: [JSON] = embeddings.vectors.map { .array($0.map { JSON(Double($0)) }) }
        return ["model": .string(embeddings.model), "vectors": .array(vectors)]
    }

    private static func bytes(in base64: JSONReader) throws -> [UInt8] {
        guard let data = Data(base64Encoded: try base64.string()) else { throw base64.fault("is not base 64.") }
        return Array(data)
    }

    private func attach(_ request: JSONReader) throws -> JSON {
        let type = try request.required("type")
        let data = try request.required("base64")
        guard try type.string().wholeMatch(of: /image\/(png|jpeg|gif|webp)/) != nil else {
            throw type.fault("must be image/png, image/jpeg, image/gif or image/webp.")
        }
        guard Data(base64Encoded: try data.string()) != nil,
            let url = URL(string: "data:\(try type.string());base64,\(try data.string())")
        else {
            throw data.fault("is not base 64.")
        }
        try attached.withLock { images in
            guard images.count < Self.mostImages else {
                throw ToolFailure("A call may return at most \(Self.mostImages) images.")
            }
            images.append(url)
        }
        return .null
    }

    @Sendable private func deny(_ access: String) {
        if options.auditsAccess { options.onEvent(Plugin.Event(plugin: manifest.name, kind: .denied, message: access)) }
    }
}
