import FoundationEssentials
import TenonPlugins
import TenonSupport

/// What one trial gives the plugin: its settings, its secrets and its permissions.
struct Allowance: Sendable {
    enum Rights {
        /// The scratch folder if the plugin declares it, a stand-in for each secret, and nothing else.
        case scratch
        /// What the user granted as well. A setting that names a path keeps the value that the manifest suggests.
        case examples
        /// What the user granted and configured.
        case cases
    }

    private static let standInSecret: String = "tenon-test-secret"

    let grant: Grant
    let permissions: Plugin.Permissions
    private let manifest: Manifest
    private let scratch: String
    private let isSandboxed: Bool
    private let withheldSecrets: [String]

    /// With `isExact`, the plugin gets only the paths that it declares in the scratch folder, and not all of that.
    init(_ rights: Rights, for subject: Subject, in folders: Scratch, isExact: Bool = false) throws {
        let scratch = folders.url.path
        let manifest = subject.manifest
        let given = subject.harness.options.inWorker.narrowed(to: manifest.name)
        let installed = try Installation(of: subject.file)
        self.manifest = manifest
        self.scratch = scratch
        isSandboxed = given.isolation == .sandboxed
        withheldSecrets = manifest.secrets.filter { name in
            rights == .scratch || !(given.secrets + installed.secrets).contains(name)
        }
        var options = given
        // Without a sandbox a grant lacks nothing, so a plugin that wants more can still be tried.
        options.isolation = .unsandboxed
        options.workingDirectory = scratch
        options.ownGrants = [:]
        options.dataFolder = folders.data
        options.permissions = given.permissions.resolved(from: given.workingDirectory)
        options.secrets = manifest.secrets
        for name in withheldSecrets { options.environment[name] = Self.standInSecret }
        options.configuration = Self.configuration(
            of: manifest, given: installed.configuration.merging(given.configuration(of: manifest)) { $1 },
            from: given.workingDirectory, keepsPaths: rights == .cases)
        grant = try Grant(for: manifest, in: subject.file, options: options)

        let declared = manifest.allPermissions.substituting(grant.configuration)
            .resolved(from: scratch)
        let overlaps = { (path: String) in "\(path)/".hasPrefix("\(scratch)/") || scratch.hasPrefix(path) }
        func inScratch(_ paths: [String]) -> [String] {
            paths.filter(overlaps).map { isExact && $0.hasPrefix(scratch) ? $0 : scratch }.removingDuplicates(
                by: \.self)
        }
        var local = Plugin.Permissions(
            read: inScratch(declared.read),
            write: inScratch(declared.write) + (grant.dataFolder.map { [$0.path] } ?? []))
        // A program that was granted is as confined as the plugin, so generated calls may run it too.
        local.programs = grant.permissions.programs
        permissions = rights == .scratch ? local : local.union(grant.permissions)
    }

    /// What the plugin, and a tool if one is given, say that they need.
    func declared(by tool: Manifest.Entry?) -> Plugin.Permissions {
        manifest.permissions.union(tool?.permissions ?? Plugin.Permissions()).substituting(grant.configuration)
            .resolved(from: scratch)
    }

    /// Whether the plugin declares only some of the scratch folder.
    var declaresPartOfScratch: Bool {
        let all = manifest.allPermissions.substituting(grant.configuration).resolved(from: scratch)
        return (all.read + all.write).contains { $0.hasPrefix(scratch + "/") }
    }

    /// The flags that would grant what is declared and withheld here, or nil if nothing is.
    func missingFlags(for tool: Manifest.Entry?) -> String? {
        let lack = isSandboxed ? declared(by: tool).subtracting(permissions).flags : ""
        let flags: [String] = [lack].filter { !$0.isEmpty } + withheldSecrets.map { "--secret \($0.shellQuoted)" }
        return flags.isEmpty ? nil : flags.joined(separator: " ")
    }

    private static func configuration(
        of manifest: Manifest, given: [String: String], from folder: String, keepsPaths: Bool
    ) -> [String: String] {
        let paths = manifest.allPermissions.read + manifest.allPermissions.write
        return manifest.settings.reduce(into: [:]) { values, setting in
            let suggested: String? = setting.example ?? setting.defaultValue
            values[setting.key] = given[setting.key] ?? suggested
            guard let value = given[setting.key], paths.contains(where: { $0.hasPrefix("{\(setting.key)}") }) else {
                return
            }
            // The worker starts in the scratch folder, where the user's relative path would lead nowhere.
            let file = URL(filePath: value, relativeTo: URL(filePath: folder + "/")).absoluteURL
            values[setting.key] = (keepsPaths ? nil : suggested) ?? (file.exists ? file.path : value)
        }
    }
}
