import Foundation
import Synchronization
import TenonJSON
import TenonPlugins
import TenonProjects
import TenonSession

/// Builds the served plugins that are projects again, when their sources change.
final class ProjectBuilder: Sendable {
    private struct Status {
        enum Phase: String { case current, changed, building, built, failed }

        /// The sources as they were when the last build began.
        var sources: [String: Date]
        var phase: Phase = .current
        var message: String?
        var time: Date?
    }

    private let plugins: [Plugin]
    private let statuses: Mutex<[URL: Status]>

    init(plugins: [Plugin]) {
        self.plugins = plugins
        let folders = plugins.compactMap(\.file.project?.folder)
        statuses = Mutex(Dictionary(folders.map { ($0, Status(sources: Self.sources(in: $0))) }) { $1 })
    }

    func status(of plugin: Plugin) -> JSON? {
        plugin.file.project.flatMap { project in statuses.withLock { $0[project.folder] } }.map {
            [
                "phase": .string($0.phase.rawValue), "message": $0.message.map(JSON.string),
                "time": $0.time.map { JSON($0.timeIntervalSince1970) },
            ]
        }
    }

    /// A build runs with all of the user's rights. So where a tool could have edited the sources, it waits for a click.
    func buildWhatChanged() async throws {
        let writable = plugins.flatMap(\.grant.permissions.write)
        for plugin in plugins {
            guard let folder = plugin.file.project?.folder else { continue }
            let sources = try await offPool { Self.sources(in: folder) }
            guard statuses.withLock({ $0[folder]?.sources != sources && $0[folder]?.phase != .building }) else {
                continue
            }
            let path = folder.resolvingSymlinksInPath().path + "/"
            if writable.contains(where: { path.hasPrefix($0 == "/" ? $0 : $0 + "/") || $0.hasPrefix(path) }) {
                statuses.withLock { $0[folder]?.phase = .changed }
            } else {
                Task { await build(plugin) }
            }
        }
    }

    /// Returns whether the new build is in use. If not, the one before stays.
    @discardableResult
    func build(_ plugin: Plugin) async -> Bool {
        guard let project = plugin.file.project else { return false }
        let sources = Self.sources(in: project.folder)
        let mayStart = statuses.withLock { statuses in
            guard statuses[project.folder]?.phase != .building else { return false }
            statuses[project.folder] = Status(sources: sources, phase: .building)
            return true
        }
        guard mayStart else { return false }
        var failure: String?
        do {
            _ = try await project.build(environment: plugin.options.environment)
            try await plugin.reloadIfChanged()
        } catch {
            failure = error.message
        }
        let status = Status(sources: sources, phase: failure == nil ? .built : .failed, message: failure, time: .now)
        statuses.withLock { $0[project.folder] = status }
        return failure == nil
    }

    private static func sources(in folder: URL) -> [String: Date] {
        SourceWatcher([folder]).state.filter { !$0.key.hasSuffix("/" + PluginProject.caseFileName) }
    }
}
