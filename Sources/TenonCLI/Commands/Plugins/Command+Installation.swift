import FoundationEssentials
import TenonAgents
import TenonAuthoring
import TenonJSON
import TenonPlugins
import TenonSupport

extension Command {
    static let installPlugin = Command(
        name: "plugins install", summary: "Copy a plugin into Tenon's home, with what it is granted from now on.",
        operands: [Operand("SOURCE", "A plugin, an archive from 'tenon pack', or a git URL with an optional @REF.")],
        flags: installationFlags + [replace],
        notes: "Example: tenon plugins install ./weather --allow-host api.example --secret WEATHER_KEY"
    ) { arguments in
        let options = try PluginFlags(arguments).options
        let candidate = try await Candidate(arguments.operands[0], options: options, consent: consent(arguments))
        let name = candidate.manifest.name
        let earlier = PluginRow.named(name)
        if let earlier, !arguments.has(replace), earlier.isOther(than: candidate.source.location) {
            throw TenonError(
                .invalidInput,
                "This plugin calls itself '\(name)', which is \(earlier.provenance). To take its place, pass --replace."
            )
        }
        let data = Installer.foreignData(for: candidate, in: Home())
        if let data, earlier?.file.origin != .installed, !arguments.has(replace) {
            throw TenonError(
                .invalidInput,
                "Another plugin named '\(name)' left its data in \(data.path). Delete that, or pass --replace to hand it to this one."
            )
        }
        var record = Installation()
        try record.add(from: options, for: candidate.manifest)
        try await install(candidate, with: record, arguments)
        if let data { Console.note("It takes over what the earlier \(name) stored in \(data.path).") }
        if case let lost = earlier?.installation.rights.filter({ !record.rights.contains($0) }) ?? [], !lost.isEmpty {
            Console.note("It may no longer \(lost.joined(separator: ", ")). 'tenon plugins upgrade' keeps grants.")
        }
        return .done
    }

    static let upgradePlugin = Command(
        name: "plugins upgrade", summary: "Install a plugin's newer version, and keep its grants and settings.",
        operands: [
            Operand("NAME", "The plugin's name, with @REF for a certain tag, branch or commit."),
            Operand("SOURCE", "Where the new version is (default: where the old one came from).", count: .optional),
        ],
        flags: installationFlags,
        notes: "One that was installed at a tag moves to the newest tag.\nExample: tenon plugins upgrade weather@v2.0"
    ) { arguments in
        let options = try PluginFlags(arguments).options
        let words = arguments.operands[0].split(separator: "@", maxSplits: 1).map(String.init)
        let old = try PluginRow.installed(words.first ?? "")
        var record = try Installation(of: old.file)
        guard let location = arguments.operands.dropFirst().first ?? record.source?.location else {
            throw TenonError(.usage, "It is not recorded where \(old.name) came from. Name its source after it.")
        }
        let isAsBefore = words.count == 1 && arguments.operands.count == 1
        let reference = isAsBefore ? record.source?.reference : words.dropFirst().first
        let candidate = try await Candidate(
            location + (reference.map { "@\($0)" } ?? ""), options: options, prefersNewestTag: isAsBefore,
            consent: consent(arguments))
        guard candidate.manifest.name == old.name else {
            throw TenonError(
                .invalidInput, "That is the plugin '\(candidate.manifest.name)', so \(old.name) stays as it was.")
        }
        let earlier = try? await Manifest.read(old.file, options: options)
        let before = earlier.map { record.wants(of: $0, in: old.file, options: options).needs } ?? []
        for secret in record.secrets
        where candidate.manifest.secrets.contains(secret) && !options.secrets.contains(secret) {
            let (was, now) = (earlier?.hosts(given: secret) ?? [], candidate.manifest.hosts(given: secret))
            guard !was.isEmpty, now.isEmpty || !now.isSubset(of: was) else { continue }
            let use =
                now.isEmpty ? "read \(secret) itself" : "send \(secret) to \(now.sorted().joined(separator: ", "))"
            throw TenonError(
                .permissionNeeded,
                "The new \(old.name) would \(use), so the old one stays. To allow that, upgrade with --secret \(secret)"
            )
        }
        try record.add(from: options, for: candidate.manifest)
        let wants = record.wants(of: candidate.manifest, in: candidate.file, options: options)
        if case let more = wants.needs.filter({ !before.contains($0) }), !more.isEmpty {
            throw TenonError(
                .permissionNeeded,
                "The new \(old.name) also needs to \(more.joined(separator: ", ")), so the old one stays. To allow that, upgrade with \(wants.flags)"
            )
        }
        try await candidate.checkStart(with: record, options: options)
        try await install(candidate, with: record, arguments)
        return .done
    }

    static let pack = Command(
        name: "pack", summary: "Build a plugin for release, and put it in an archive for others to install.",
        operands: [.plugin],
        flags: [folder, PluginFlags.noSandbox, .json], notes: "Example: tenon pack ./weather"
    ) { arguments in
        let options = try PluginFlags(arguments).options
        let file = try await PluginFile.find(arguments.operands[0], options: options, forRelease: true)
        let archive = try await PluginArchive.pack(
            file, Manifest.read(file, options: options), into: arguments.url(folder) ?? .currentDirectory())
        if arguments.has(.json) {
            Console.print(json: ["path": .string(archive.path)])
        } else {
            Console.print(archive.path)
        }
        return .done
    }

    static let removePlugin = Command(
        name: "plugins remove", summary: "Delete an installed plugin, and what it was granted.",
        operands: [Operand("NAME", "The plugin's name.")], flags: [.json]
    ) { arguments in
        let name = arguments.operands[0]
        let data = PluginRow.named(name)?.file.dataFolder(of: name, in: Home())
        try Installer.remove(name, from: Home())
        if arguments.has(.json) {
            Console.print(json: ["removed": .string(name)])
        } else {
            Console.print("Removed \(name).")
        }
        if let data, data.exists { Console.note("What it stored stays in \(data.path).") }
        return .done
    }

    private static let installationFlags: [Flag] =
        PluginFlags.grants + [trust, PluginFlags.noSandbox, WarmUp.flag, .json]
    private static let trust = Flag("trust", "Agree to run the build scripts of a git repository.")
    private static let replace = Flag("replace", "Take the place of another plugin of the same name.")
    private static let folder = Flag("output", "The folder to write to (default: this one).", value: "DIR")

    private static func consent(_ arguments: Arguments) -> Candidate.Consent {
        { subject in
            guard !arguments.has(trust) else { return }
            switch try await LineEditor.confirm("Build it?", about: subject, offersAlways: false) {
            case .yes, .always: return
            case .no: throw TenonError(.permissionNeeded, "Nothing was built or installed.")
            case nil:
                throw TenonError(.permissionNeeded, "\(subject) To agree, run this in a terminal or pass --trust.")
            }
        }
    }

    private static func install(_ candidate: Candidate, with record: Installation, _ arguments: Arguments) async throws
    {
        let manifest = candidate.manifest
        let row = PluginRow(name: manifest.name, file: try Installer.install(candidate, with: record, in: Home()))
        if arguments.has(.json) {
            Console.print(json: row.json)
        } else {
            let title = manifest.name + (manifest.version.map { " \($0)" } ?? "")
            Console.print("Installed \(title) as \(row.file.url.path)." + (row.grants.map { " It may \($0)." } ?? ""))
        }
        if case let wants = record.wants(of: manifest, in: candidate.file, options: Plugin.Options()),
            !wants.needs.isEmpty
        {
            Console.note(
                "It also needs to \(wants.needs.joined(separator: ", ")). Pass \(wants.flags) to use it, or install it with that."
            )
        } else if !arguments.has(PluginFlags.noSandbox), let model = WarmUp.model(under: arguments) {
            await WarmUp.run(model, plugins: [manifest.name])
        }
        if arguments.has(PluginFlags.noSandbox) {
            Console.note("--no-sandbox is never stored. Pass it whenever you use the plugin.")
        }
    }
}
