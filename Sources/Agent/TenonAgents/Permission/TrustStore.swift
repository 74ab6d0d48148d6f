package import Foundation
import TenonJSON
package import TenonSupport

/// What the user has agreed to let each agent file or saved conversation do. A file that later asks for more must ask again.
package struct TrustStore: Sendable {
    private static let formatVersion: Int = 1

    private let url: URL

    package init(home: Home) { url = home.data.appending(path: "trusted-agents.json") }

    package func unapproved(_ demands: [String], of agent: URL) throws -> [String] {
        let approved = try agents()[agent.path]?.array?.compactMap(\.string) ?? []
        return demands.filter { !approved.contains($0) }
    }

    package func approve(_ demands: [String], of agent: URL) async throws {
        let new = try unapproved(demands, of: agent)
        if !new.isEmpty { try await update(agent) { .array(($0?.array ?? []) + new.map(JSON.string)) } }
    }

    package func forget(_ agent: URL) async throws {
        if try agents()[agent.path] != nil { try await update(agent) { _ in nil } }
    }

    private func update(_ agent: URL, _ change: (JSON?) -> JSON?) async throws {
        try File.createFolder(url.deletingLastPathComponent())
        let lock = try await File.lock(url.appendingPathExtension("lock"))
        defer { withExtendedLifetime(lock) {} }
        var agents = try agents()
        agents[agent.path] = change(agents[agent.path])
        let document: JSON = ["version": JSON(Self.formatVersion), "agents": .object(agents)]
        try File.replace(url, permissions: 0o600, with: document.text(.indented(2)) + "\n")
    }

    private func agents() throws -> JSON.Object {
        guard url.exists else { return [:] }
        let document = JSONReader(try TextFile(url).json(), source: url.path)
        guard try document.required("version").integer() <= Self.formatVersion else {
            throw document.fault("was written by a later release. Update Tenon, or delete the file.")
        }
        return try document.required("agents").object()
    }
}
