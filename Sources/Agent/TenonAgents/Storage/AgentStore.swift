package import Foundation
package import TenonSupport

/// The agents that can be used by name. Each is a link to its file, since the paths in a file start from where it is.
package struct AgentStore: Sendable {
    private let folder: URL

    package init(home: Home) { folder = home.data.appending(path: "agents") }

    package var all: [(name: String, file: URL)] {
        folder.children.compactMap { link in
            (try? FileManager.default.destinationOfSymbolicLink(atPath: link.path)).map {
                (link.lastPathComponent, URL(filePath: $0))
            }
        }
    }

    /// The file that a path or an installed agent's name stands for. A file of that name comes first.
    package func file(for reference: String) throws -> URL {
        let url = URL(filePath: reference).absoluteURL
        guard reference.isIdentifier, !url.exists || url.isFolder else { return url }
        guard let file = all.first(where: { $0.name == reference })?.file else { throw unknown(reference) }
        return file
    }

    package func install(_ file: URL, as name: String) throws {
        guard name.isIdentifier else {
            throw TenonError(.invalidInput, "'\(name)' cannot name an agent. Use letters, digits, '_' and '-'.")
        }
        if let other = all.first(where: { $0.name == name })?.file {
            guard other.path != file.path else { return }
            throw TenonError(.invalidInput, "'\(name)' already stands for \(other.path). Remove it, or pass --name.")
        }
        try File.createFolder(folder)
        try FileManager.default.createSymbolicLink(
            atPath: folder.appending(path: name).path, withDestinationPath: file.path)
    }

    package func remove(_ name: String) throws {
        guard all.contains(where: { $0.name == name }) else { throw unknown(name) }
        try FileManager.default.removeItem(at: folder.appending(path: name))
    }

    private func unknown(_ name: String) -> TenonError {
        TenonError(
            .invalidInput,
            "No agent is installed as '\(name)'.\(name.suggestion(from: all.map(\.name))) 'tenon agents' lists them.")
    }
}
