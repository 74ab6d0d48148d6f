import Foundation
import TenonMCP
import TenonSupport
import TestSupport
import Testing

@Suite struct ConfigurationTests {
    let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    @Test func aCommandIsSplitAsAShellWouldAndNothingIsExpanded() throws {
        let server = try MCPServerConfiguration(commandLine: #" A='1 2' bin/my\ server "" "a \"b\" \c" $HOME;x B=1 "#)
        #expect(
            server
                == MCPServerConfiguration(
                    name: "my server", command: "bin/my server", arguments: ["", #"a "b" \c"#, "$HOME;x", "B=1"],
                    environment: ["A": "1 2"]))
        #expect(try MCPServerConfiguration(commandLine: server.commandLine).arguments == server.arguments)
    }

    @Test(arguments: ["", "A=1", "''", "run 'open"]) func aBadCommandIsRefused(line: String) {
        #expect(throws: TenonError.self) { try MCPServerConfiguration(commandLine: line) }
    }

    @Test(arguments: [("", "\n"), ("\u{FEFF}", "  \r\n\r\n")])
    func theUsualFileIsRead(start: String, lineEnd: String) throws {
        let text = """
            {"mcpServers": {
              "tides": {"type": "stdio", "command": "uvx", "args": ["${PATH}", "${TENON_UNSET:-8}"], "env": {"PORT": 80}, "cwd": "data"},
              "old": {"command": "x", "disabled": true},
              "far": {"url": "https://example.com/mcp"}}}
            """
        let url = try folder.write(start + text.replacing("\n", with: lineEnd), to: "mes outils/é.json")
        var warnings: [String] = []
        let servers = try MCPServerConfiguration.load(from: url) { warnings.append($0) }
        #expect(servers.map(\.arguments) == [[ProcessInfo.processInfo.environment["PATH"] ?? "", "8"], []])
        #expect(servers.first?.environment == ["PORT": "80"])
        #expect(servers.first?.workingDirectory?.path == folder["mes outils/data"].path)
        #expect(warnings.isEmpty && servers.last?.url?.host() == "example.com")
    }

    @Test(arguments: [
        ("{}", "needs the field 'mcpServers'"),
        (#"{"mcpServers": {"a": {}}}"#, "'mcpServers.a' needs the field 'command'"),
        (#"{"mcpServers": {"a": {"command": "x", "arg": ["y"]}}}"#, "Did you mean 'args'?"),
        (#"{"mcpServers": {"a": {"command": "x", "args": "y"}}}"#, "'mcpServers.a.args' must be an array"),
        (#"{"servers": {"a": {"command": "${TENON_UNSET}"}}}"#, "needs the environment variable TENON_UNSET"),
        (#"{"mcpServers": {"a": {"url": "x"}}}"#, "must start with http"),
    ])
    func aBadFileSaysWhereAndWhy(text: String, message: String) {
        let error = #expect(throws: TenonError.self) {
            try MCPServerConfiguration.load(from: folder.write(text, to: "a.json"))
        }
        #expect(error?.message.contains(message) == true)
    }
}
