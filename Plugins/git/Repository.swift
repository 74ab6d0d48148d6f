import FoundationEssentials
import TenonSDK

/// The repository that the `root` setting names. Git reads it without running any program that its settings ask for.
struct Repository {
    /// These take the place of the repository's own.
    private var settings: [(key: String, value: String)] = [
        ("core.quotePath", "false"), ("core.fsmonitor", "false"), ("core.hooksPath", "/dev/null"),
        ("diff.autoRefreshIndex", "false"), ("diff.submodule", "short"), ("status.submoduleSummary", "false"),
        ("log.showSignature", "false"), ("advice.statusHints", "false"), ("color.ui", "never"),
    ]
    private let root: String = PluginHost.setting("root") ?? "."

    /// The repository with its filters turned off, for a command that reads the working files.
    static func withoutFilters() async throws -> Repository {
        var repository = Repository()
        for key in try await repository.names("config", "--list", "--name-only", "-z") where key.hasPrefix("filter.") {
            repository.settings.append((key, key.hasSuffix(".required") ? "false" : ""))
        }
        return repository
    }

    /// A path as git takes it when it is no pattern.
    static func pathspec(_ path: String?) -> [String] { path.map { [":(literal)\($0)"] } ?? [] }

    /// What git prints, without the last line break.
    func output(of arguments: [String], input: String? = nil) async throws -> String {
        // A partial clone would fetch what it lacks, with a program of the repository's choosing.
        var environment = [
            "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1",
            "GIT_ALLOW_PROTOCOL": "none", "LC_ALL": "C", "GIT_CONFIG_COUNT": "\(settings.count)",
        ]
        for (index, setting) in settings.enumerated() {
            environment["GIT_CONFIG_KEY_\(index)"] = setting.key
            environment["GIT_CONFIG_VALUE_\(index)"] = setting.value
        }
        let result = try await PluginHost.run("git", arguments, input: input, directory: root, environment: environment)
        guard result.status == 0 else { throw failure(result) }
        return result.output.hasSuffix("\n") ? String(result.output.dropLast()) : result.output
    }

    /// The working files that seem changed, but that only their filter could compare, as with git-lfs.
    func filteredFiles(under path: String? = nil) async throws -> FilteredFiles {
        let status = try await output(
            of: ["status", "--porcelain", "-z", "--no-renames", "-uno", "--ignore-submodules", "--"]
                + Self.pathspec(path))
        // Each entry is the staged state, the working state, a space and the path from the top folder.
        let entries = status.split(separator: "\0").map(\.unicodeScalars).filter { $0.dropFirst().first == "M" }
        guard !entries.isEmpty else { return FilteredFiles(files: []) }
        let paths = entries.map { String($0.dropFirst(3)) }
        let top = try await output(of: ["rev-parse", "--show-toplevel"])
        let fields = try await output(
            of: ["-C", top, "check-attr", "-z", "--stdin", "filter"], input: paths.joined(separator: "\0")
        ).split(separator: "\0", omittingEmptySubsequences: false)
        let filters = stride(from: 2, to: fields.count, by: 3).map { fields[$0] }
        return FilteredFiles(
            files: zip(entries, filters).filter { !["unspecified", "unset", "set"].contains($1) }.map { entry, _ in
                (path: String(entry.dropFirst(3)), isStaged: entry.first != " ")
            })
    }

    private func names(_ arguments: String...) async throws -> [String] {
        try await output(of: arguments).split(separator: "\0").map(String.init)
    }

    /// In the sandbox git cannot see a repository above the root, and would say that there is none.
    private func failure(_ result: PluginHost.ProgramResult) -> ToolFailure {
        let message = result.errors.split(separator: "\n").joined(separator: "\n")
        guard message.lowercased().contains("not a git repository") else {
            return ToolFailure(message.isEmpty ? "git failed with status \(result.status)." : message)
        }
        let folders = sequence(first: URL(filePath: root).absoluteURL.standardized) {
            $0.pathComponents.count > 1 ? $0.deletingLastPathComponent() : nil
        }
        let top = folders.enumerated().first { FileManager.default.fileExists(atPath: $1.appending(path: ".git").path) }
        guard let (depth, folder) = top else { return ToolFailure(message) }
        return ToolFailure(
            depth > 0
                ? "This folder is inside the repository at \(folder.path). To read that, pass --config git.root=\(folder.path)"
                : "\(message)\nA worktree or a submodule needs --allow-read for its main repository.")
    }
}

/// Files that are left out of a comparison, since git would show changes in them that may not exist.
struct FilteredFiles {
    private static let mostNamed: Int = 20

    let files: [(path: String, isStaged: Bool)]

    var exclusions: [String] { files.map { ":(top,exclude,literal)\($0.path)" } }

    /// Some output, and then which files it does not cover.
    func noted(after output: String) -> String {
        guard !files.isEmpty else { return output }
        let names = files.prefix(Self.mostNamed).map { $0.path + ($0.isStaged ? " (has staged changes)" : "") }
        let rest = files.count > names.count ? [" and \(files.count - names.count) more"] : []
        return
            ([output, "\n\nNot compared, since that would run their git filter: ", names.joined(separator: ", ")]
            + rest).joined()
    }
}
