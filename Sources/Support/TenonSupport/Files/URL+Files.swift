package import FoundationEssentials

extension URL {
    package var exists: Bool { FileManager.default.fileExists(atPath: path) }

    package var isFolder: Bool { FileManager.default.fileExists(atPath: path + "/.") }

    /// What a folder holds, by name, or nothing if it cannot be read.
    package var children: [URL] {
        ((try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []).sorted().map { appending(path: $0) }
    }
}

extension String {
    /// The path with a leading `~` replaced by the home folder, for one that no shell has seen.
    package var expandingHome: String {
        guard self == "~" || hasPrefix("~/") else { return self }
        return (ProcessInfo.processInfo.environment["HOME"] ?? URL.homeDirectory.path) + dropFirst()
    }
}
