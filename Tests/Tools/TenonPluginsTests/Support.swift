import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSession
import TenonSupport
import TenonTesting
import TestSupport

let bothWays: [Plugin.Isolation] = [.sandboxed, .inProcess]

func library(_ fixture: String, flags: [String] = []) async throws -> URL {
    try await PluginFixture.compile(source: Repository.fixture("\(fixture).c"), flags: flags)
}

/// The reaching plugin, with more members in its manifest.
func library(declaring members: JSON) async throws -> URL {
    try await library("reaching", flags: ["-DDECLARATIONS=\(JSON.string(members.text().dropFirst().dropLast() + ","))"])
}

func load(
    _ library: URL, _ isolation: Plugin.Isolation = .sandboxed, log: EventLog = EventLog(),
    configure: (inout Plugin.Options) -> Void = { _ in }
) async throws -> Plugin {
    var options = Plugin.Options(isolation: isolation)
    options.onEvent = log.record
    // A busy machine must not make a plugin that complies look like one that does not.
    options.grace = .seconds(60)
    configure(&options)
    return try await Plugin(library.path, options: options)
}

/// The error that loading or calling ends with, or nil if there is none.
func refusal(_ work: () async throws -> some Any) async throws -> TenonError? {
    do {
        _ = try await work()
        return nil
    } catch let error as TenonError {
        return error
    }
}

extension LanguageModelSession {
    /// A session whose model calls the tool that each prompt names, and answers with its output.
    convenience init(relayingTo plugin: Plugin) {
        let model = ScriptedModel { request in
            guard case .prompt? = request.transcript.last else { return .answer(request.transcript.last?.text ?? "") }
            return .call(request.transcript.last?.text ?? "")
        }
        self.init(model: model, tools: plugin.tools)
    }
}
