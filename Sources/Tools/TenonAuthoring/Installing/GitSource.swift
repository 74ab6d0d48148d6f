import Foundation
import TenonPlugins
import TenonSupport

/// A git repository that holds a plugin, with the tag, branch or commit that is wanted.
struct GitSource {
    private static let git = ExternalProgram("git", from: "git")

    let url: String
    var reference: String?

    /// Reads `URL` or `URL@REF`. A folder counts if it ends in `.git` or has a reference.
    init?(_ text: String) {
        // An @ before the path belongs to the user's name.
        let path = text.replacing(/^\w+:\/\/[^\/]*|^[\w.\-]+@[\w.\-]+:/, with: "")
        let reference = URL(filePath: text).exists ? nil : path.firstMatch(of: /@([^@:]+)$/).map { String($0.1) }
        let address = String(text.dropLast(reference.map { $0.count + 1 } ?? 0))
        let isRemote = address.contains(/^(https?|ssh|git|file):\/\/|^[\w.\-]+@[\w.\-]+:/)
        guard isRemote || ((reference != nil || address.hasSuffix(".git")) && URL(filePath: address).isFolder) else {
            return nil
        }
        url = isRemote ? address : "file://" + URL(filePath: address).standardized.path
        self.reference = reference
    }

    /// The address as it may be stored and shown, without a password.
    var location: String { url.replacing(/(https?:\/\/)[^\/@]+@/) { $0.1 } }

    /// Clones the repository, and returns the commit. With `prefersNewestTag`, a version's tag gives way to the newest of its form.
    mutating func checkOut(into folder: URL, prefersNewestTag: Bool) async throws -> String {
        _ = try await run(["clone", "--quiet", "--no-checkout", "--", url, folder.path])
        let version = /(\D*)\d+(?:\.\d+)*/
        if prefersNewestTag, let reference, let stem = reference.wholeMatch(of: version)?.1 {
            let tags = try await run(["-C", folder.path, "-c", "versionsort.suffix=-", "tag", "--sort=version:refname"])
            if tags.contains(reference) { self.reference = tags.last { $0.wholeMatch(of: version)?.1 == stem } }
        }
        for name in reference.map({ ["refs/tags/\($0)", "origin/\($0)", $0] }) ?? ["HEAD"] {
            guard
                let commit = try? await run([
                    "-C", folder.path, "rev-parse", "--verify", "--end-of-options", "\(name)^{commit}",
                ]).first
            else { continue }
            _ = try await run(["-C", folder.path, "checkout", "--quiet", "--detach", commit])
            return commit
        }
        throw TenonError(.pluginNotFound, "\(location) has no tag, branch or commit '\(reference ?? "HEAD")'.")
    }

    private func run(_ arguments: [String]) async throws -> [String] {
        let outcome = try await Self.git.run(arguments)
        guard outcome.succeeded else {
            throw TenonError(
                .pluginNotFound,
                "Cannot fetch \(location): \(outcome.errors.replacing(url, with: location).excerpt(400))")
        }
        return outcome.lines.map(String.init)
    }
}
