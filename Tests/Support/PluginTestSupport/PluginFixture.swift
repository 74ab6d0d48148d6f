package import Foundation
import TenonJSON
import TenonSupport
import TestSupport

/// Builds real plugins for tests, with the compilers that their authors would use.
package enum PluginFixture {
    /// Runs each build once, however many tests wait for it.
    private actor Builds {
        private var tasks: [[String]: Task<Void, any Error>] = [:]

        func run(_ command: [String]) async throws {
            let task: Task<Void, any Error> = tasks[command] ?? Task { try await PluginFixture.run(command) }
            tasks[command] = task
            try await task.value
        }
    }

    private static let builds = Builds()
    private static let folder: URL = Repository.products.appending(path: "fixtures")

    /// Compiles a C file against the SDK's headers. Tests share the library, so copy it before changing it.
    package static func compile(source: URL, flags: [String] = []) async throws -> URL {
        try await compile(text: TextFile(source).text, flags: flags)
    }

    /// Compiles C source against the SDK's headers.
    package static func compile(text: String, flags: [String] = []) async throws -> URL {
        let place = try place(for: [text] + flags)
        let source = place.appending(path: "plugin.c")
        let library = place.appending(path: "libfixture.so")
        try File.replace(source, with: text)
        try await builds.run(
            ["cc", "-shared", "-fPIC", "-Wall", "-I", path("sdk/c/include"), source.path, "-o", library.path] + flags)
        return library
    }

    /// Compiles a plugin that has this manifest and no working tool.
    package static func compile(manifest: String) async throws -> URL {
        try await compile(text: "#include <tenon_plugin.h>\nTENON_PLUGIN(\(JSON.string(manifest)), {NULL, NULL})")
    }

    /// Compiles a Swift file, and links it with its own copy of the SDK, as SwiftPM does.
    package static func compile(swift source: URL, module: String) async throws -> URL {
        let library = try place(for: [TextFile(source).text, module]).appending(path: "lib\(module).so")
        try await builds.run([
            path("Tests/link-swift.sh"), Repository.products.path, "TenonSDK TenonJSON", "-emit-library",
            "-module-name", module, source.path, "-o", library.path,
        ])
        return library
    }

    package static var hasCargo: Bool {
        get async throws { try await ChildProcess(["cargo", "--version"]).outcome().status == 0 }
    }

    /// Builds a crate that has the name of its folder.
    package static func compile(crate: URL) async throws -> URL {
        let target = folder.appending(path: "cargo")
        try await builds.run([
            "cargo", "build", "--offline", "--manifest-path", crate.path + "/Cargo.toml", "--target-dir", target.path,
        ])
        return target.appending(path: "debug/lib\(crate.lastPathComponent).so")
    }

    /// Builds the bundled plugins that SwiftPM does not, so that their names find them.
    package static func buildBundled() async throws {
        try await builds.run([
            "make", "-C", Repository.root.path, "-f", "plugins.mk", "BIN=\(Repository.products.path)",
        ])
    }

    private static func path(_ relative: String) -> String { Repository.root.appending(path: relative).path }

    private static func place(for inputs: [String]) throws -> URL {
        let place: URL = folder.appending(path: SHA256.hexDigest(of: inputs.joined(separator: "\0").utf8).prefix(16))
        try File.createFolder(place)
        return place
    }

    private static func run(_ command: [String]) async throws {
        let outcome = try await ChildProcess(command).outcome()
        guard outcome.status == 0 else {
            throw TenonError(.invalidInput, "\(command[0]) failed:\n\(outcome.output)\(outcome.errors)")
        }
    }
}
