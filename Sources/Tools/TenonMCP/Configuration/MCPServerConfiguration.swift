public import FoundationEssentials
import TenonHTTP
package import TenonPlugins
import TenonSupport

/// How to reach an MCP server: by starting a program, or at a URL.
public struct MCPServerConfiguration: Sendable, Hashable {
    /// What messages call the server.
    public var name: String
    /// The program: a path, or a name to look up in `PATH`.
    public var command: String
    /// The program's arguments, which no shell reads.
    public var arguments: [String]
    /// Variables for the server. Of the host's own it gets only `PATH`, `HOME` and a few like them.
    public var environment: [String: String]
    /// Where the server starts, if not in the host's working directory.
    public var workingDirectory: URL?
    /// The address of a server that speaks Streamable HTTP. If it is set, no program is started.
    public var url: URL?
    /// Sent with each request to ``url``. Their values are kept out of outputs and logs.
    public var headers: [String: String] = [:]
    /// The only tools to use, if not all.
    public var includedTools: [String]?
    /// Tools never to use.
    public var excludedTools: [String] = []
    /// What confines the program, if anything does.
    package var sandbox: ProgramSandbox?
    /// The variables whose values are hidden whatever they are named.
    package var secretNames: Set<String> = []

    /// Creates a configuration from its parts.
    public init(
        name: String, command: String, arguments: [String] = [], environment: [String: String] = [:],
        workingDirectory: URL? = nil
    ) {
        self.name = name
        self.command = command
        self.arguments = arguments
        self.environment = environment
        self.workingDirectory = workingDirectory
    }

    /// Creates a configuration for a server at a URL.
    public init(name: String, url: URL, headers: [String: String] = [:]) {
        self.init(name: name, command: "")
        self.url = url
        self.headers = headers
    }

    /// Reads a command as a shell would split it, with quotes, backslashes and leading `NAME=value` words.
    ///
    /// Nothing is expanded. The server is named after its program. A URL stands for the server there.
    public init(commandLine: String) throws {
        if let url = URL(endpoint: commandLine) {
            self.init(name: url.host() ?? "", url: url)
            return
        }
        let words = try Self.words(in: commandLine)
        let settings: [(String, String)] = words.map { $0.wholeMatch(of: /(?s)([A-Za-z_]\w*)=(.*)/) }.prefix {
            $0 != nil
        }
        .compactMap { $0.map { (String($0.1), String($0.2)) } }
        guard let program = words.dropFirst(settings.count).first, let name = program.split(separator: "/").last else {
            throw TenonError(.invalidInput, "An MCP server's command is empty. Name the program to run.")
        }
        self.init(
            name: String(name), command: program, arguments: Array(words.dropFirst(settings.count + 1)),
            environment: Dictionary(settings) { $1 })
    }

    /// The program and its arguments, as they would be typed.
    public var commandLine: String {
        url?.absoluteString ?? ([command] + arguments).map(\.shellQuoted).joined(separator: " ")
    }

    /// The server's whole environment.
    var cleanEnvironment: [String: String] {
        let kept: Set<String> = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER"]
        return ProcessInfo.processInfo.environment.filter { kept.contains($0.key) || $0.key.hasPrefix("LC_") }
            .merging(environment) { $1 }
    }

    /// Removes the values of variables that are secrets, or are named like credentials.
    var redactor: Redactor {
        let secrets = environment.filter { name, value in
            secretNames.contains(name) || (name.contains(/(?i)key|token|secret|passw|credential/) && value.count >= 8)
        }
        // A credential may follow a scheme, as in "Bearer …", and a short word would match ordinary text.
        let query = url?.query(percentEncoded: false).map { [$0] } ?? []
        let words = (headers.values + query).flatMap { $0.split { " &=".contains($0) } }.filter { $0.count >= 12 }
        return Redactor(secrets: secrets.values + words.map(String.init))
    }

    private static func words(in line: String) throws(TenonError) -> [String] {
        var words: [String] = []
        var word: String?
        var quote: Character?
        var rest = line[...]
        while let next = rest.popFirst() {
            switch (next, quote) {
            case (quote, _): quote = nil
            case ("'", nil), ("\"", nil): (quote, word) = (next, word ?? "")
            case ("\\", nil): word = (word ?? "") + String(rest.popFirst() ?? next)
            case ("\\", "\"") where rest.first.map(#""\$`"#.contains) == true: word?.append(rest.removeFirst())
            case (_, nil) where next.isWhitespace: if let whole = word.take() { words.append(whole) }
            default: word = (word ?? "") + String(next)
            }
        }
        guard quote == nil else {
            throw TenonError(.invalidInput, "An MCP server's command has a quote that is not closed. Close it.")
        }
        return words + (word.map { [$0] } ?? [])
    }
}
