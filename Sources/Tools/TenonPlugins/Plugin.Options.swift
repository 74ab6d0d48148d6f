package import Foundation
public import TenonSDK
package import TenonSupport

extension Plugin {
    /// Where a plugin's code runs.
    public struct Isolation: Hashable, Sendable {
        private let name: String

        /// In a worker process that can reach only what it was granted.
        public static let sandboxed = Self(name: "sandboxed")
        /// In a worker process with all of the user's rights. It survives crashes, but does not stop malice.
        public static let unsandboxed = Self(name: "unsandboxed")
        /// In this process, for trusted code: the fastest, and a crash ends the host.
        public static let inProcess = Self(name: "in-process")
    }

    /// How to load and run a plugin.
    public struct Options: Sendable {
        /// Where the plugin's code runs.
        public var isolation: Isolation
        /// What the plugin may reach, besides what it was granted when it was installed.
        public var permissions: Permissions
        /// Values for the plugin's settings. A key of the form `plugin.key` applies to that plugin only.
        public var configuration: [String: String]
        /// The names of environment variables to hand over as secrets, if the plugin declares them.
        public var secrets: [String]
        /// How long one call may take.
        public var timeout: Duration
        /// How many bytes of memory a worker may use.
        public var memoryLimit: Int = 1 << 30
        /// Whether all sessions share one worker, and so one state, instead of having one each.
        public var poolsSessions: Bool = false
        /// Whether a bundled plugin may read the paths that ``configuration`` names, with no further grant.
        ///
        /// Turn this off when the configuration comes from someone other than the user.
        public var trustsConfiguration: Bool = true
        /// Whether a plugin project may be built, which runs its build scripts with all of the user's rights.
        public var buildsProjects: Bool = true
        /// What answers the plugin's requests for embeddings, such as a `LocalEmbeddingModel`. Without one they fail.
        public var embeddingModel: (any EmbeddingModel)?
        /// Receives the plugin's log, progress and printed lines, on any thread.
        public var onEvent: @Sendable (Event) -> Void = { _ in }

        package var environment: [String: String] = ProcessInfo.processInfo.environment
        package var workingDirectory: String = FileManager.default.currentDirectoryPath
        /// Where the paths of some keys of ``configuration`` start, if not in the working directory.
        package var settingFolders: [String: String] = [:]
        /// How long a plugin has to complete a call that was cancelled.
        package var grace: Duration = .milliseconds(500)
        /// Whether a worker reports each access that its sandbox refuses.
        package var auditsAccess: Bool = false
        /// What is granted to one plugin or server alone, by its name.
        package var ownGrants: [String: (permissions: Permissions, secrets: [String])] = [:]
        /// Takes the place of a plugin's private folder.
        package var dataFolder: URL?

        package var home: Home { Home(environment: environment) }

        /// Creates options, which by default sandbox the plugin and grant it nothing.
        public init(
            isolation: Isolation = .sandboxed, permissions: Permissions = Permissions(),
            configuration: [String: String] = [:], secrets: [String] = [], timeout: Duration = .seconds(60)
        ) {
            self.isolation = isolation
            self.permissions = permissions
            self.configuration = configuration
            self.secrets = secrets
            self.timeout = timeout
        }
    }
}
