public import Foundation
import Synchronization
import TenonJSON
public import TenonSDK
import TenonSchema
import TenonSupport

/// A loaded plugin, whose tools a session uses like any others.
///
/// ```swift
/// let calculator = try await Plugin("calculator")
/// let session = LanguageModelSession(tools: calculator.tools)
/// ```
///
/// By default the plugin runs in a sandboxed worker process, one for each session that calls it. Whatever goes wrong
/// in there becomes a `ToolFailure`, which the model reads. Workers end with their sessions, or with the plugin.
public final class Plugin: Sendable {
    package let options: Options
    private let table: Mutex<SessionTable>
    private let reloads = CallGate(capacity: 1)
    private let filledInstructions: Mutex<String>
    private let brokenStamp = Mutex<PluginFile.Stamp?>(nil)

    /// Loads a plugin by its name, or from the path of a library, a binding manifest or a plugin project.
    ///
    /// Throws a `TenonError` if there is none, if it does not start, or if it declares more than `options` grant.
    public init(_ reference: String, options: Options = Options()) async throws {
        let file = try await PluginFile.find(reference, options: options)
        let (build, connection): (PluginBuild, PluginConnection) = try await PluginBuild.load(file, options: options)
        self.options = options
        filledInstructions = Mutex(await build.instructions())
        table = Mutex(SessionTable(build: build, connection: connection))
    }

    /// Loads plugins side by side, and refuses two tools of one name or a setting that none of them has.
    public static func load(_ references: [String], options: Options = Options()) async throws -> [Plugin] {
        let loaded = try await references.loadingAll { try await Plugin($0, options: options) }
        let plugins = loaded.removingDuplicates(by: \.url)
        try options.checkConfiguration(against: plugins.map(\.manifest))
        try TenonError.refuseDuplicateTools(
            plugins.flatMap { plugin in plugin.tools.map { ($0.name, plugin.origin) } })
        return plugins
    }

    /// The name that the plugin gives itself.
    public var name: String { manifest.name }

    /// The library or binding manifest that was loaded.
    public var url: URL { build.file.url }

    /// The plugin's tools, less any that need a permission which was not granted.
    public var tools: [any Tool] {
        let build = build
        return build.manifest.tools.filter { build.grant.lack(of: $0.permissions).isEmpty }
            .map { LoadedTool(plugin: self, entry: $0) }
    }

    /// The tools that are not offered, and the permissions that they lack.
    package var withheld: (tools: [String], lack: Permissions) {
        let build = build
        let entries = build.withheldTools
        let needs = entries.reduce(Permissions()) { $0.union($1.permissions) }
        return (entries.map(\.name), build.grant.lack(of: needs))
    }

    var withholdsChanges: Bool { build.withheldTools.contains(where: \.changesState) }

    package var manifest: Manifest { build.manifest }

    package var file: PluginFile { build.file }

    package var grant: Grant { build.grant }

    /// What the model reads along with the tools.
    package var instructions: String { filledInstructions.withLock { $0 } }

    /// Tells apart two plugins of one name, in messages.
    package var origin: String { "the plugin \(name) (\(url.path))" }

    /// The processes of the workers that are running.
    package var workerIDs: [Int32] { table.withLock { $0.all }.compactMap { $0.connection?.processID } }

    private var build: PluginBuild { table.withLock { $0.build } }

    /// Calls a tool without a model, and returns its output as text.
    ///
    /// Throws a `ToolFailure` if the arguments break the tool's schema or the call fails, and a `TenonError` if there
    /// is no such tool or it lacks a permission.
    public func call(_ tool: String, arguments: GeneratedContent) async throws -> String {
        let build = build
        try build.grant.require(build.manifest.tool(named: tool).permissions, by: "The tool \(tool)")
        return try await output(of: tool, arguments: arguments.json).parts.text
    }

    /// Picks up a rebuilt library, and returns whether there was one. Read ``tools`` again if so.
    ///
    /// The first call of each turn does this too. If the new build does not load, the old one stays in use.
    /// A library that runs in this process is never reloaded.
    @discardableResult
    public func reloadIfChanged() async throws -> Bool {
        guard options.isolation != .inProcess else { return false }
        try await reloads.enter()
        defer { reloads.leave() }
        let current = build
        guard let stamp = current.file.stamp, stamp != current.stamp else { return false }
        let (build, connection): (PluginBuild, PluginConnection) = try await PluginBuild.load(
            current.file, options: options)
        let instructions = await build.instructions()
        filledInstructions.withLock { $0 = instructions }
        table.withLock { $0.replace(with: build, connection: connection) }
        return true
    }

    /// Picks up a rebuilt library, and warns once of one that does not load.
    package func refresh() async {
        guard case let stamp = build.file.stamp, brokenStamp.withLock({ $0 != stamp }) else { return }
        do {
            try await reloadIfChanged()
        } catch let error as TenonError {
            brokenStamp.withLock { $0 = stamp }
            options.onEvent(Event(plugin: name, kind: .warning, message: error.message))
        } catch {}
    }

    /// Quotes the tools that the instructions name again, since what they tell of may have changed.
    package func refreshInstructions() async {
        let instructions = await build.instructions()
        filledInstructions.withLock { $0 = instructions }
    }

    /// Ends the plugin's sessions and waits for its workers to go. A later call starts it again.
    public func close() async {
        await withDiscardingTaskGroup { group in
            for session in table.withLock({ $0.all }) { group.addTask { await session.close() } }
        }
    }

    func output(of tool: String, arguments: JSON, mayChangeState: Bool = true) async throws -> Prompt {
        let environment: ToolEnvironment? = .current
        let session = try await session(for: environment)
        guard let entry = session.build.manifest.tools.first(where: { $0.name == tool }) else {
            throw ToolFailure("The \(name) plugin was rebuilt, and no longer has the tool \(tool).")
        }
        guard mayChangeState || !entry.changesState else {
            throw ToolFailure(
                "\(tool) was not run: it was rebuilt, and now changes things. Call it again if that is wanted.")
        }
        if let refusal = entry.parameters.refusal(ofArguments: arguments) { throw ToolFailure(refusal) }
        return try await session.call(tool, arguments: arguments, request: environment?.request)
    }

    /// Previews or undoes a call. The result is `nil` if the tool does not declare that.
    func perform(_ action: ToolAction, of tool: String, with input: JSON) async throws -> Completion? {
        let environment: ToolEnvironment? = .current
        let session = try await session(for: environment)
        guard let entry = session.build.manifest.tools.first(where: { $0.name == tool }), entry.actions.contains(action)
        else { return nil }
        if action == .preview, let refusal = entry.parameters.refusal(ofArguments: input) { throw ToolFailure(refusal) }
        return try await session.perform(action, of: tool, with: input, request: environment?.request)
    }

    private func session(for environment: ToolEnvironment?) async throws -> PluginSession {
        let owner: ToolEnvironment.SessionIdentity? = options.poolsSessions ? nil : environment?.session
        let key: SessionTable.Key = owner.map(ObjectIdentifier.init)
        if table.withLock({ $0.isBetweenTurns(key, turn: environment?.turn) }) { await refresh() }
        let (session, isNew): (PluginSession, Bool) = table.withLock { $0.session(for: key) }
        if isNew { owner?.whenEnded { [weak self] in self?.table.withLock { $0.remove(key) } } }
        return session
    }
}
