import Foundation
import TenonSupport
import Testing

@Suite(.timeLimit(.minutes(1))) struct SubprocessTests {
    func output(of arguments: String..., environment: [String: String] = [:]) throws -> String {
        let path = try #require(Subprocess.locate(arguments[0]))
        let (reader, writer) = try File.pipe()
        let child = try Subprocess(
            path, arguments: arguments, environment: environment, streams: [.empty(), writer, writer])
        #expect(child.wait() == .exited(0))
        return String(decoding: try reader.read(upTo: 1 << 16), as: UTF8.self)
    }

    @Test func aChildHasNoneOfTheHostsDescriptors() throws {
        let inheritable = open("/dev/zero", O_RDONLY)
        defer { close(inheritable) }
        let listing = try output(of: "ls", "-l", "/proc/self/fd")
        #expect(listing.contains("/dev/null") && !listing.contains("/dev/zero"))
    }

    @Test func noShellTouchesArgumentsOrVariables() throws {
        #expect(try output(of: "echo", "$HOME; *") == "$HOME; *\n")
        #expect(try output(of: "env", environment: ["X-Api-Key": "1"]) == "X-Api-Key=1\n")
    }

    @Test func aProgramThatCannotStartIsNamed() {
        let error = #expect(throws: TenonError.self) {
            try Subprocess("/no/such/program", arguments: ["program"], environment: [:], streams: [])
        }
        #expect(error?.message.contains("/no/such/program") == true)
    }
}
