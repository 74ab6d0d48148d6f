import TenonPlugins
import TenonSupport

/// The options of every command that runs plugins.
struct PluginFlags: Sendable {
    static let plugin = Flag("plugin", "Use a plugin, by name or path.", value: "PLUGIN", isRepeatable: true)

    /// What a plugin is given, for one command or once and for all when it is installed.
    static let grants: [Flag] = [allowRead, allowWrite, allowNet, config, secret]
    /// Where a plugin's code runs.
    static let isolation: [Flag] = [inProcess, noSandbox]
    /// All but ``plugin``, since some commands take their plugin as an operand.
    static let all: [Flag] = grants + isolation + [timeout, memory, debug]

    static let allowRead = Flag(
        "allow-read", "Let plugins read a folder or file.", value: "DIR", isRepeatable: true)
    static let allowWrite = Flag(
        "allow-write", "Let plugins read and change a folder or file.", value: "DIR", isRepeatable: true)
    private static let allowNet = Flag("allow-net", "Let plugins use the network.")
    static let config = Flag(
        "config", "Give a value to a plugin's setting.", value: "PLUGIN.KEY=VALUE", isRepeatable: true)
    private static let secret = Flag(
        "secret", "Hand an environment variable to the plugins that declare it.", value: "NAME", isRepeatable: true)
    private static let inProcess = Flag("in-process", "Run trusted plugins in this process, with no protection.")
    static let noSandbox = Flag("no-sandbox", "Run trusted plugins in workers that have all of your rights.")
    private static let timeout = Flag("timeout", "The longest that one call may take (default: 60).", value: "SECONDS")
    private static let memory = Flag(
        "plugin-memory", "The memory that one worker may use (default: 1024).", value: "MB")
    private static let debug = Flag("plugin-debug", "Show the plugins' debug messages too.")

    let references: [String]
    var options: Plugin.Options

    init(_ arguments: Arguments) throws {
        references = arguments.strings(Self.plugin)
        options = Plugin.Options(
            isolation: arguments.has(Self.inProcess)
                ? .inProcess : arguments.has(Self.noSandbox) ? .unsandboxed : .sandboxed,
            permissions: Plugin.Permissions(
                read: try Self.paths(Self.allowRead, in: arguments),
                write: try Self.paths(Self.allowWrite, in: arguments),
                network: arguments.has(Self.allowNet)),
            configuration: try arguments.pairs(Self.config),
            secrets: arguments.strings(Self.secret))
        guard !options.secrets.contains(where: { $0.contains("=") }) else {
            throw TenonError(.usage, "--secret takes only the name of an environment variable. Set its value there.")
        }
        if let timeout = try arguments.seconds(Self.timeout) { options.timeout = timeout }
        if let megabytes = try arguments.number(Self.memory, in: 64...1 << 20) { options.memoryLimit = megabytes << 20 }
        options.onEvent = PluginEventView(showsDebugMessages: arguments.has(Self.debug)).show
    }

    /// Loads the plugins that `--plugin` names.
    func load() async throws -> [Plugin] { try await Plugin.load(references, options: options) }

    /// An unset shell variable gives an empty path, which must not pass for the working directory.
    private static func paths(_ flag: Flag, in arguments: Arguments) throws -> [String] {
        guard !arguments.strings(flag).contains("") else {
            throw TenonError(.usage, "\(flag.spelling) was given an empty path. Write . for this folder.")
        }
        return arguments.strings(flag)
    }
}

extension Command.Operand {
    static let plugin = Self(
        "PLUGIN", "A bundled or installed plugin's name, or the path of a .so, a binding manifest or a project.")
}
