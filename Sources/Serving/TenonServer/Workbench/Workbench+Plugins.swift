import Foundation
import TenonAgents
import TenonEvaluations
import TenonHarness
import TenonJSON
import TenonPlugins
import TenonProjects
import TenonSession

extension Workbench {
    private static let watchInterval: Duration = .milliseconds(400)

    /// Tells a page of the tools, builds and log, and again as they change, for as long as it is open.
    func watch(for visit: Visit) async throws {
        var known: JSON?
        var linesSeen = 0
        while true {
            if visit.isTrusted { try await builder.buildWhatChanged() }
            await team.refreshPlugins()
            let state = state(for: visit)
            if exchange(&known, with: state) != state { visit.send(["state": state]) }
            // The log has what other clients' calls left in it too.
            let lines = visit.isTrusted ? options.pluginLog.lines(after: &linesSeen) : []
            if !lines.isEmpty { visit.send(["log": .array(lines)]) }
            try await Task.sleep(for: Self.watchInterval)
        }
    }

    private func state(for visit: Visit) -> JSON {
        let tools: [JSON] = team.members[0].tools.map { tool in
            [
                "name": .string(tool.name), "description": .string(tool.description),
                "source": tool.sourceTraits.origin.map { .string($0.source) },
                "schema": tool.parameters.json.asObjectSchema,
                "effect": .string(tool.changesState ? "changes" : tool.onlyReads ? "reads" : "unknown"),
            ]
        }
        let plugins: [JSON] = team.plugins.map { plugin in
            let withheld = plugin.withheld
            let note = "Not offered without \(withheld.lack.flags): \(withheld.tools.joined(separator: ", "))"
            return [
                "name": .string(plugin.name), "build": visit.isTrusted ? builder.status(of: plugin) : nil,
                "withheld": withheld.tools.isEmpty || !visit.isTrusted ? nil : .string(note),
            ]
        }
        return [
            "trusted": .bool(visit.isTrusted), "tools": .array(tools), "plugins": .array(plugins),
            "agents": .array((agents.map(\.name) + [options.modelName]).map(JSON.string)),
        ]
    }

    func plugin(named request: JSONReader) throws -> Plugin {
        let name = try request.required("plugin").string()
        guard let plugin = team.plugins.first(where: { $0.name == name }) else {
            throw request.fault("names no plugin of the server.")
        }
        return plugin
    }

    /// Runs the harness as `tenon test` would with the server's flags, but for two things. It builds nothing, and the
    /// cases get no right to write outside the scratch folder, since nobody approves their calls.
    func test(_ plugin: Plugin, for visit: Visit) async throws {
        var harness = PluginHarness(loaded: plugin)
        harness.options.permissions.read += harness.options.permissions.write
        harness.options.permissions.write = []
        let report = try await harness.run { visit.send(["finding": $0.json]) }
        visit.send(["summary": .string(report.summary), "passed": .bool(report.passed)])
    }

    /// Adds cases to the file of each plugin that is a project. The page offers them for download in any event.
    func save(_ deed: Deed, for visit: Visit) throws {
        let cases = try RecordedCases(deed.trace.events, hiding: team.plugins.flatMap(\.grant.hiddenValues))
        var files: [JSON] = []
        for plugin in team.plugins.removingDuplicates(by: \.name) {
            let own = cases.narrowed(to: plugin.name)
            guard let file = plugin.file.project?.caseFile, !own.lines.isEmpty else { continue }
            try own.append(to: file)
            files.append(.string(file.path))
        }
        visit.send(["files": .array(files), "text": .string(cases.text)])
    }
}
