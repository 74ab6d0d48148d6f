import TenonSDK

@Generable struct NoArguments {}

struct GitStatus: Tool {
    let name: String = "git_status"
    let description: String = "Show the current branch, and which files are staged, changed or untracked."
    let onlyReads: Bool = true

    func call(arguments: NoArguments) async throws -> String {
        let repository = try await Repository.withoutFilters()
        let filtered = try await repository.filteredFiles()
        let paths = filtered.files.isEmpty ? [] : [":/"] + filtered.exclusions
        return filtered.noted(after: try await repository.output(of: ["status", "--ignore-submodules", "--"] + paths))
    }
}

struct GitLog: Tool {
    @Generable struct Arguments {
        @Guide(description: "A branch. Leave out for the current one.") let revision: String?
        @Guide(description: "Only commits that touch this file.") let path: String?
        @Guide(description: "Only commits by this person.") let author: String?
        @Guide(.range(1...500)) let count: Int?
    }

    private static let usualCount: Int = 20

    let name: String = "git_log"
    let description: String = "List commits, the latest first, with their authors, dates and messages."
    let onlyReads: Bool = true

    func call(arguments: Arguments) async throws -> String {
        let repository = Repository()
        let author = arguments.author.map { ["--fixed-strings", "--regexp-ignore-case", "--author=\($0)"] } ?? []
        let selection =
            author + ["--end-of-options", arguments.revision ?? "HEAD", "--"] + Repository.pathspec(arguments.path)
        let count = arguments.count ?? Self.usualCount
        let log = try await repository.output(
            of: ["log", "--max-count=\(count)", "--date=short", "--format=%h %ad, by %an: %s%+b"] + selection)
        guard !log.isEmpty else { return "No commit matches." }
        let total = Int(try await repository.output(of: ["rev-list", "--count"] + selection)) ?? 0
        return total > count ? "\(log)\n(These are the latest \(count) of \(total) commits.)" : log
    }
}

struct GitShow: Tool {
    @Generable struct Arguments {
        @Guide(description: "A commit or a branch.") let revision: String?
    }

    let name: String = "git_show"
    let description: String = "Show one commit: its message and the lines that it changed."
    let onlyReads: Bool = true

    func call(arguments: Arguments) async throws -> String {
        try await Repository().output(of: [
            "show", "--format=medium", "--date=short", "--no-ext-diff", "--no-textconv", "--end-of-options",
            arguments.revision ?? "HEAD", "--",
        ])
    }
}

struct GitDiff: Tool {
    @Generable struct Arguments {
        @Guide(description: "True for the staged changes, and false for the rest.") let staged: Bool?
        @Guide(description: "Only this file.") let path: String?
    }

    let name: String = "git_diff"
    let description: String = "Show the changes that are not committed yet."
    let onlyReads: Bool = true

    func call(arguments: Arguments) async throws -> String {
        let repository = try await Repository.withoutFilters()
        let isStaged = arguments.staged == true
        let filtered = isStaged ? FilteredFiles(files: []) : try await repository.filteredFiles(under: arguments.path)
        let options =
            ["diff", "--no-ext-diff", "--no-textconv", "--ignore-submodules"] + (isStaged ? ["--staged"] : [])
        let paths = arguments.path == nil ? [":/"] : Repository.pathspec(arguments.path)
        let diff = try await repository.output(of: options + ["--"] + paths + filtered.exclusions)
        return filtered.noted(after: diff.isEmpty ? "No \(isStaged ? "staged" : "unstaged") changes." : diff)
    }
}

struct GitBranches: Tool {
    let name: String = "git_branches"
    let description: String = "List the branches, each with its latest commit."
    let onlyReads: Bool = true

    func call(arguments: NoArguments) async throws -> String {
        let branches = try await Repository().output(of: ["branch", "--verbose", "--no-column"])
        return branches.isEmpty ? "There are no branches yet." : branches
    }
}
