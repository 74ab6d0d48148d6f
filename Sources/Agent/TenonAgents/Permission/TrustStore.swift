package import Foundation
import TenonJSON
package import TenonSupport

/// What the user has agreed to let each agent file do. A file that later asks for more must ask again.
package struct TrustStore: Sendable {
    private static let formatVersion: Int = 1

    private let url: URL

    package init(home: Home) { url = home.data.appending(path: "trusted-agents.json") }

    package func unapproved(_ demands: [String], of agent: URL) throws -> [String] {
        let approved = try agents()[agent.path]?.array?.compactMap(\.string) ?? []
        return demands.filter { !approved.contains($0) }
    }

    package func approve(_ demands: [String], of agent: URL) async throws {
        try File.createFolder(url.deletingLastPathComponent())
        let lock = try await File.lock(url.appendingPathExtension("lock"))
        defer { withExtendedLifetime(lock) {} }
        var agents = try agents()
        agents[agent.path] = .array((agents[agent.path]?.array ?? []) + demands.map(JSON.string))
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
