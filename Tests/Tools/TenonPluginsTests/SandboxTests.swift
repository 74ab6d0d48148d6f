import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

/// Each refusal is paired with the same attempt succeeding, which shows that it is the sandbox that refuses.
@Suite(.timeLimit(.minutes(5)), .enabled(if: Sandbox.isAvailable, "This kernel cannot enforce the sandbox."))
struct SandboxTests {
    let scratch: ScratchFolder
    let notes: String

    init() throws {
        scratch = try ScratchFolder()
        notes = try scratch.write("Six.", to: "inside/notes.txt").path
    }

    private func allows(
        _ action: String, _ target: some CustomStringConvertible, _ isolation: Plugin.Isolation = .sandboxed,
        granting permissions: Plugin.Permissions = Plugin.Permissions()
    ) async throws -> Bool {
        let plugin = try await load(library("reaching"), isolation) {
            $0.permissions = permissions
            $0.environment["TIDE_KEY"] = "private"
            $0.environment["TZ"] = "UTC"
        }
        return try await plugin.output("attempt", ["action": .string(action), "target": "\(target)"]) == "allowed"
    }

    @Test(arguments: ["read", "write", "truncate", "chmod", "remove", "fork"])
    func nothingIsAllowedByDefault(action: String) async throws {
        #expect(try await !allows(action, notes))
        #expect(try TextFile(URL(filePath: notes)).text == "Six.")
        #expect(try await allows(action, notes, .unsandboxed))
    }

    @Test func aGrantCoversOnlyItsFolderAndItsKind() async throws {
        let (inside, outside) = (scratch["inside"].path, try scratch.write("Seven.", to: "inside-not/notes.txt").path)
        try FileManager.default.createSymbolicLink(atPath: inside + "/link", withDestinationPath: outside)
        #expect(try await allows("read", notes, granting: .init(read: [inside])))
        #expect(try await !allows("write", notes, granting: .init(read: [inside])))
        #expect(try await allows("write", inside + "/new.txt", granting: .init(write: [inside])))
        for path in [outside, inside + "/link", inside + "/../inside-not/notes.txt"] {
            #expect(try await !allows("read", path, granting: .init(write: [inside])))
        }
    }

    @Test func theFolderOfAPluginIsNotReadable() async throws {
        #expect(try await !allows("read", library("reaching").deletingLastPathComponent().path + "/plugin.c"))
    }

    @Test func aLinkedLibraryElsewhereNeedsAGrant() async throws {
        let linked = try await PluginFixture.compile(text: "int tide(void) { return 6; }")
        let url = try await library("reaching", flags: ["-Wl,--no-as-needed", linked.path])
        #expect(try await refusal { try await load(url) }?.message.contains("--allow-read") == true)
        #expect(
            try await load(url) { $0.permissions.read = [linked.deletingLastPathComponent().path] }.name == "reaching")
    }

    @Test func theNetworkNeedsAGrant() async throws {
        let listener = try Listener()
        #expect(try await !allows("connect", listener.port))
        #expect(try await allows("connect", listener.port, granting: .init(network: true)))
    }

    @Test func localSocketsAreNeverAllowed() async throws {
        let listener = try Listener(at: scratch["socket"].path)
        let everything = Plugin.Permissions(write: [scratch.url.path], network: true)
        #expect(try await !allows("connect_locally", scratch["socket"].path, granting: everything))
        #expect(try await allows("connect_locally", scratch["socket"].path, .unsandboxed))
        withExtendedLifetime(listener) {}
    }

    @Test func otherProcessesAreOutOfReach() async throws {
        let other = try ChildProcess(["sleep", "300"])
        defer { other.send(signal: SIGKILL) }
        for (action, target) in [("signal", "\(other.identifier)"), ("read", "/proc/\(other.identifier)/cmdline")] {
            #expect(try await !allows(action, target))
            #expect(try await allows(action, target, .unsandboxed))
        }
    }

    @Test func noVariableOrDescriptorIsInherited() async throws {
        let original = try File(reading: URL(filePath: notes))
        let file = File(adopting: fcntl(original.descriptor, F_DUPFD, 200), name: notes)
        #expect(try await !allows("getenv", "TIDE_KEY"))
        #expect(try await allows("getenv", "TZ"))
        #expect(try await !allows("inherit", file.descriptor))
        #expect(try await allows("inherit", file.descriptor, .inProcess))
        withExtendedLifetime((original, file)) {}
    }

    @Test func constructorsAlreadyRunInTheSandbox() async throws {
        try await FileManager.default.copyItem(
            at: library("reaching", flags: [#"-DWRITTEN_ON_LOAD="mark""#]), to: scratch["plugin.so"])
        _ = try await load(scratch["plugin.so"]) { $0.workingDirectory = scratch.url.path }
        #expect(!scratch["mark"].exists)
        _ = try await load(scratch["plugin.so"], .unsandboxed) { $0.workingDirectory = scratch.url.path }
        #expect(scratch["mark"].exists)
    }
}

/// A socket that takes connections and says nothing.
private struct Listener {
    private let file: File
    private(set) var port: UInt16 = 0

    /// Listens on a free loopback port.
    init() throws {
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
        file = try Self.listen(family: AF_INET, at: &address)
        port = address.sin_port.bigEndian
    }

    init(at path: String) throws {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
        file = try Self.listen(family: AF_UNIX, at: &address)
    }

    private static func listen(family: Int32, at address: inout some BitwiseCopyable) throws -> File {
        let file = File(
            adopting: socket(family, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0), name: "socket")
        let isListening = withUnsafeMutableBytes(of: &address) { bytes in
            var size = socklen_t(bytes.count)
            let address = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
            return bind(file.descriptor, address, size) == 0 && Glibc.listen(file.descriptor, 4) == 0
                && getsockname(file.descriptor, address, &size) == 0
        }
        guard isListening else { throw TenonError(cannot: "listen") }
        return file
    }
}
