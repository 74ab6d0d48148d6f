package import FoundationEssentials
import TenonJSON
package import TenonSupport

/// A folder of source code that builds one plugin.
package struct PluginProject: Sendable {
    package enum Language: String, CaseIterable, Sendable {
        case swift, rust, c

        /// The file that marks a project, in the order that they are looked for.
        package var buildFile: String {
            switch self {
            case .swift: "Package.swift"
            case .rust: "Cargo.toml"
            case .c: "Makefile"
            }
        }
    }

    /// The case file that `tenon test` finds by itself.
    package static let caseFileName: String = "cases.jsonl"
    private static let buildVariables: [String] = [
        "PATH", "HOME", "LANG", "TMPDIR", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "SWIFTLY_HOME_DIR",
        "SWIFTLY_BIN_DIR", "PKG_CONFIG_PATH",
    ]

    package let folder: URL
    package let language: Language

    package var caseFile: URL { folder.appending(path: Self.caseFileName) }

    package init(at folder: URL) throws {
        guard let language = Language.allCases.first(where: { folder.appending(path: $0.buildFile).exists }) else {
            throw TenonError(
                .invalidProject,
                "\(folder.path) is a folder with no Package.swift, Cargo.toml or Makefile, so it is no plugin project. "
                    + "Give the path of a library, or start a project with 'tenon new'.")
        }
        self.folder = folder.absoluteURL
        self.language = language
    }

    /// Brings the library up to date with the project's own build tool, which runs with the user's rights.
    ///
    /// A build for release sees none of the user's variables but those that find the toolchain. `whenSlow` is called
    /// if the build turns out to have work to do.
    package func build(
        environment: [String: String], forRelease: Bool = false, whenSlow: @escaping @Sendable () -> Void = {}
    ) async throws -> URL {
        let (program, arguments) = buildCommand
        let flags =
            !forRelease
            ? [] : language == .swift ? ["-c", "release"] : language == .rust ? ["--release"] : ["--always-make"]
        let environment = environment.filter { !forRelease || Self.buildVariables.contains($0.key) }
        let notice = Task {
            try await Task.sleep(for: .seconds(3))
            whenSlow()
        }
        defer { notice.cancel() }
        let outcome = try await program.run(arguments + flags, environment: environment)
        guard outcome.succeeded else {
            let printed: [Substring] = language == .rust ? [] : outcome.lines.filter { !$0.hasPrefix("[") }
            let log = printed + outcome.errors.split(separator: "\n")
            throw TenonError(
                .invalidProject, "\(folder.path) does not build:\n\(log.suffix(200).joined(separator: "\n"))")
        }
        let libraries: [URL] = products(after: outcome, forRelease: forRelease).filter { $0.pathExtension == "so" }
        guard libraries.count == 1 else {
            let names = libraries.map(\.path).joined(separator: ", ")
            throw TenonError(
                .invalidProject,
                libraries.isEmpty
                    ? "\(folder.path) builds no dynamic library. \(remedyForNoLibrary)"
                    : "\(folder.path) has several libraries: \(names). Give the path of one, or delete the stale ones.")
        }
        return libraries[0]
    }

    private var buildCommand: (ExternalProgram, [String]) {
        switch language {
        case .swift:
            (ExternalProgram("swift", from: "the Swift toolchain"), ["build", "--package-path", folder.path])
        case .rust:
            (
                ExternalProgram("cargo", from: "Rust"),
                [
                    "build", "--message-format=json-render-diagnostics", "--manifest-path",
                    folder.appending(path: language.buildFile).path,
                ]
            )
        case .c:
            (ExternalProgram("make", from: "make"), ["--no-print-directory", "-C", folder.path])
        }
    }

    private func products(after outcome: Subprocess.Outcome, forRelease: Bool) -> [URL] {
        switch language {
        case .swift:
            return folder.appending(path: forRelease ? ".build/release" : ".build/debug").children
        case .rust:
            // Cargo says where it put things, which a workspace or the environment may have changed.
            return outcome.lines.compactMap { try? JSON(parsing: String($0)) }
                .filter { $0["target"]?["crate_types"]?.array?.contains("cdylib") == true }
                .flatMap { $0["filenames"]?.array ?? [] }.compactMap(\.string).map { URL(filePath: $0) }
        case .c:
            return folder.children + folder.appending(path: "build").children
        }
    }

    private var remedyForNoLibrary: String {
        switch language {
        case .swift: "Give its library product `type: .dynamic`."
        case .rust: "Set `crate-type = [\"cdylib\"]` under [lib]."
        case .c: "Its default target must write one .so file, in the folder itself or in build/."
        }
    }
}

extension TenonError.Code {
    /// To whoever asked for a plugin, a folder that gives no library is one more plugin that does not load.
    package static let invalidProject = Self(rawValue: "invalid_plugin")
}
