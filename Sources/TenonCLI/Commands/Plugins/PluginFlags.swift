import FoundationEssentials
import TenonLocal
import TenonPlugins
import TenonSupport

/// The options of every command that runs plugins.
struct PluginFlags: Sendable {
    static let plugin = Flag("plugin", "Use a plugin, by name or path.", value: "PLUGIN", isRepeatable: true)

    /// What a plugin is given, for one command or once and for all when it is installed.
    static let grants: [Flag] = [allowRead, allowWrite, allowRun, allowHost, allowNet, config, secret, grant]
    /// Where a plugin's code runs.
    static let isolation: [Flag] = [inProcess, noSandbox]
    /// All but ``plugin``, since some commands take their plugin as an operand.
    static let all: [Flag] = grants + isolation + [timeout, memory, debug]

    static let allowRead = Flag(
        "allow-read", "Let plugins read a folder or file.", value: "DIR", isRepeatable: true)
    static let allowWrite = Flag(
        "allow-write", "Let plugins read and change a folder or file.", value: "DIR", isRepeatable: true)
    private static let allowRun = Flag(
        "allow-run", "Let plugins run a program in their sandbox.", value: "PROGRAM", isRepeatable: true)
    private static let allowHost = Flag(
        "allow-host", "Let plugins send HTTP requests to a host.", value: "HOST[:PORT]", isRepeatable: true)
    private static let grant = Flag(
        "grant", "Grant one plugin alone. KIND is read, write, run, host, secret or, with no value, net.",
        value: "PLUGIN.KIND=VALUE", isRepeatable: true)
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

    var options: Plugin.Options

    init(_ arguments: Arguments, alsoTelling listener: @escaping @Sendable (Plugin.Event) -> Void = { _ in }) throws {
        options = Plugin.Options(
            isolation: arguments.has(Self.inProcess)
                ? .inProcess : arguments.has(Self.noSandbox) ? .unsandboxed : .sandboxed,
            permissions: Plugin.Permissions(
                read: try Self.paths(Self.allowRead, in: arguments),
                write: try Self.paths(Self.allowWrite, in: arguments),
                network: arguments.has(Self.allowNet)),
            configuration: try arguments.pairs(Self.config).mapValues(\.expandingHome),
            secrets: arguments.strings(Self.secret))
        options.permissions.programs = arguments.strings(Self.allowRun)
        for key in arguments.displacedSettings { options.settingFolders[key] = arguments.folder.path }
        options.permissions.hosts = arguments.strings(Self.allowHost)
        for text in arguments.strings(Self.grant) { try addGrant(text) }
        guard !options.secrets.contains(where: { $0.contains("=") }) else {
            throw TenonError(.usage, "--secret takes only the name of an environment variable. Set its value there.")
        }
        if let timeout = try arguments.seconds(Self.timeout) { options.timeout = timeout }
        if let megabytes = try arguments.number(Self.memory, in: 64...1 << 20) { options.memoryLimit = megabytes << 20 }
        // A plugin's request must not start a download.
        options.embeddingModel = try LocalEmbeddingModel(
            threads: arguments.number(.threads, in: 1...1024), downloadsModel: false)
        let view = PluginEventView(showsDebugMessages: arguments.has(Self.debug))
        options.onEvent = { event in
            view.show(event)
            listener(event)
        }
    }

    /// Makes the paths of the grants whole, so that they name the same ones after the process has moved.
    static func anchoringPaths(in typed: Arguments) throws -> Arguments {
        func anchored(_ path: String, isProgram: Bool) -> String {
            path.isEmpty || (isProgram && !path.contains("/")) ? path : typed.url(typed: path).path
        }
        var arguments = typed
        for flag in [allowRead, allowWrite, allowRun] where typed.has(flag) {
            arguments.set(flag, to: typed.strings(flag).map { anchored($0, isProgram: flag.name == allowRun.name) })
        }
        let grants = typed.strings(grant).map { text -> String in
            guard let match = text.wholeMatch(of: /([^=]+\.(read|write|run)=)(.+)/) else { return text }
            return match.1 + anchored(String(match.3), isProgram: match.2 == "run")
        }
        if typed.has(grant) { arguments.set(grant, to: grants) }
        // Only a plugin's manifest can tell which settings are paths.
        arguments.displacedSettings = Array(try typed.pairs(config).keys)
        return arguments
    }

    /// Does the same for the settings, once their plugins are loaded.
    static func anchoringSettings(in arguments: Arguments, of plugins: [Plugin]) throws -> Arguments {
        let displaced = arguments.displacedSettings
        guard !displaced.isEmpty else { return arguments }
        let options = try PluginFlags(arguments).options
        var settings = arguments.strings(config).filter { text in !displaced.contains { text.hasPrefix($0 + "=") } }
        for plugin in plugins {
            for (key, value) in options.configuration(of: plugin.manifest).sorted(by: { $0.key < $1.key })
            where displaced.contains(key) || displaced.contains("\(plugin.name).\(key)") {
                settings.append("\(plugin.name).\(key)=\(value)")
            }
        }
        var anchored = arguments
        anchored.set(config, to: settings)
        anchored.displacedSettings = []
        return anchored
    }

    private mutating func addGrant(_ text: String) throws {
        guard let match = text.wholeMatch(of: /([^=]+)\.(?:net|(read|write|run|host)=(.+)|secret=([^=]+))/) else {
            throw TenonError(
                .usage,
                "--grant takes PLUGIN.KIND=VALUE, where KIND is read, write, run, host or secret, or else PLUGIN.net.")
        }
        var own = options.ownGrants[String(match.1)] ?? (Plugin.Permissions(), [])
        let value = String(match.3 ?? match.4 ?? "").expandingHome
        switch match.2 {
        case "read": own.permissions.read.append(value)
        case "write": own.permissions.write.append(value)
        case "run": own.permissions.programs.append(value)
        case "host": own.permissions.hosts.append(value)
        default: if match.4 == nil { own.permissions.network = true } else { own.secrets.append(value) }
        }
        options.ownGrants[String(match.1)] = own
    }

    /// An unset shell variable gives an empty path, which must not pass for the working directory.
    private static func paths(_ flag: Flag, in arguments: Arguments) throws -> [String] {
        guard !arguments.strings(flag).contains("") else {
            throw TenonError(.usage, "\(flag.spelling) was given an empty path. Write . for this folder.")
        }
        return arguments.strings(flag).map(\.expandingHome)
    }
}

extension Command.Operand {
    static let plugin = Self(
        "PLUGIN",
        "A bundled or installed plugin's name, or the path of a .so, a binding or command manifest, or a project.")
}
