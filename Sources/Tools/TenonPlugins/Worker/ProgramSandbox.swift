import CTenonWorker
package import Foundation
import TenonJSON
package import TenonSupport

/// The plugins' sandbox, for a program. The program can start no other, not even in its own place.
package struct ProgramSandbox: Hashable, Sendable {
    /// Resolved.
    package var permissions: Plugin.Permissions
    let memoryLimit: Int

    package init(permissions: Plugin.Permissions, memoryLimit: Int) {
        self.permissions = permissions
        self.memoryLimit = memoryLimit
    }
}

extension Subprocess {
    /// Starts a program, in a sandbox if one is given. That takes a worker, which confines itself and becomes the program.
    package convenience init(
        _ path: String, arguments: [String], environment: [String: String], directory: URL?, streams: [File],
        in sandbox: ProgramSandbox?
    ) throws {
        guard let sandbox else {
            try self.init(path, arguments: arguments, environment: environment, directory: directory, streams: streams)
            return
        }
        try Subprocess.refuseNUL(in: arguments + environment.map { $0 + $1 }, for: path)
        let program = Program(path: path, arguments: arguments, environment: environment).interpreted
        let own = Plugin.Permissions(read: [path] + program.installation)
        let setUp = WorkerSetUp(
            workingDirectory: (directory ?? .currentDirectory()).path, memoryLimit: sandbox.memoryLimit,
            sandbox: try Sandbox.permissions(granting: sandbox.permissions.union(own)), program: program)
        // The program's variables are for the program, and must not steer the worker while it is still free.
        try self.init(
            "/proc/self/exe", arguments: [TENON_WORKER_NAME, path],
            environment: Sandbox.environment(from: ProcessInfo.processInfo.environment),
            streams: streams + [.inMemory(Packet(setUp: setUp.json.text()).bytes)])
    }
}

/// What a worker turns into.
struct Program {
    let path: String
    let arguments: [String]
    let environment: [String: String]

    /// A script as a call of its interpreter. The kernel would go through `env`, which may start nothing.
    var interpreted: Program {
        guard let head = try? File(reading: URL(filePath: path)).read(upTo: 512), head.starts(with: "#!".utf8) else {
            return self
        }
        var words = String(decoding: head.dropFirst(2).prefix { $0 != 0x0A }, as: UTF8.self).split(
            whereSeparator: \.isWhitespace
        ).map(String.init)
        if words.first?.hasSuffix("/env") == true { words = Array(words.dropFirst().drop { $0 == "-S" }) }
        guard let interpreter = words.first.flatMap({ Subprocess.locate($0, environment: environment) }) else {
            return self
        }
        return Program(
            path: interpreter, arguments: [interpreter] + words.dropFirst() + [path] + arguments.dropFirst(),
            environment: environment)
    }

    /// The program's file, and the libraries that were installed with it, as in a Python environment.
    var installation: [String] {
        let file = URL(filePath: path)
        return [file, file.resolvingSymlinksInPath()].flatMap { file -> [String] in
            let folder = file.deletingLastPathComponent()
            let shared = ["lib", "lib64", "pyvenv.cfg", "share/zoneinfo", "share/poppler"]
            let parts = folder.lastPathComponent == "bin" ? shared : []
            return [file.path] + parts.map { folder.deletingLastPathComponent().appending(path: $0).path }
        }
    }

    var json: JSON {
        [
            "path": .string(path), "arguments": .array(arguments.map(JSON.string)),
            "environment": .object(JSON.Object(environment.map { ($0, .string($1)) })),
        ]
    }

    /// Restricts the process's system calls and replaces it with the program. It returns only to throw.
    func become(network: Bool, writes: Bool) throws {
        let words = arguments.map { strdup($0) } + [nil]
        let variables = environment.map { strdup("\($0)=\($1)") } + [nil]
        throw TenonError(cannot: "run \(path)", errno: tenon_become_program(path, words, variables, network, writes))
    }
}

extension Program {
    init(_ reader: JSONReader) throws {
        try self.init(
            path: reader.required("path").string(), arguments: reader.strings("arguments"),
            environment: reader.table("environment").reduce(into: [:]) { $0[$1.key] = try $1.value.string() })
    }
}
