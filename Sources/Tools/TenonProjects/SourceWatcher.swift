package import FoundationEssentials
import TenonSupport

/// Notices when files, or the sources beneath folders, change.
package struct SourceWatcher: Sendable {
    /// Builds write here, so watching these would never end.
    private static let productFolders: [String] = ["build", "target"]
    private static let productExtensions: [String] = ["so", "o", "lock", "resolved", "xml"]

    private let roots: [URL]

    package init(_ roots: [URL]) { self.roots = roots }

    /// When each source was last changed.
    package var state: [String: Date] {
        var dates: [String: Date] = [:]
        var waiting = roots
        while let url = waiting.popLast() {
            guard let attributes = try? FileManager.default.attributesOfItem(atPath: url.path) else { continue }
            guard attributes[.type] as? FileAttributeType == .typeDirectory else {
                dates[url.path] = attributes[.modificationDate] as? Date
                continue
            }
            waiting += url.children.filter {
                !$0.lastPathComponent.hasPrefix(".") && !Self.productFolders.contains($0.lastPathComponent)
                    && !Self.productExtensions.contains($0.pathExtension)
            }
        }
        return dates
    }

    package func waitForChange(from earlier: [String: Date]) async throws {
        repeat { try await Task.sleep(for: .milliseconds(300)) } while state == earlier
    }
}
