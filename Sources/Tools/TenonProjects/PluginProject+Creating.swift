package import FoundationEssentials
import Glibc
import TenonSupport

extension PluginProject {
    /// Writes a project with one working tool, in a folder that is new or empty, and returns its main source file.
    ///
    /// The project gets its own copy of the SDK, so it builds without a network and wherever it is moved.
    package static func create(at folder: URL, language: Language) throws -> String {
        let target = folder.absoluteURL.standardized.resolvingSymlinksInPath()
        guard !target.exists || target.isFolder && target.children.allSatisfy({ $0.lastPathComponent == ".git" }) else {
            throw TenonError(.fileAccess, "\(target.path) already exists. Choose a new or an empty folder.")
        }
        let template = ProjectTemplate(language: language, folderName: target.lastPathComponent)
        let copies = try sdkFiles(for: template).map { ("\(ProjectTemplate.sdkFolder)/\($0)", $1) }
        let existing: Set<URL>? = target.exists ? Set(target.children) : nil
        do {
            for (path, text) in copies + template.files {
                let file = target.appending(path: path)
                try File.createFolder(file.deletingLastPathComponent())
                try File(file, flags: O_WRONLY | O_CREAT | O_EXCL).write(text)
            }
        } catch {
            let made = existing.map { Array(Set(target.children).subtracting($0)) } ?? [target]
            for item in made { try? FileManager.default.removeItem(at: item) }
            throw error
        }
        return template.source.path
    }

    /// Replaces the project's copy of the SDK with this Tenon's, in one step.
    package func refreshSDK() throws {
        let copy = folder.appending(path: ProjectTemplate.sdkFolder)
        guard copy.isFolder else {
            throw TenonError(.invalidInput, "\(folder.path) has no \(ProjectTemplate.sdkFolder) folder to refresh.")
        }
        let draft = folder.appending(path: ".\(UUID()).partial")
        defer { try? FileManager.default.removeItem(at: draft) }
        for (path, text) in try Self.sdkFiles(
            for: ProjectTemplate(language: language, folderName: folder.lastPathComponent))
        {
            try File.createFolder(draft.appending(path: path).deletingLastPathComponent())
            try File.replace(draft.appending(path: path), with: text)
        }
        try File.exchange(draft, with: copy)
    }

    private static func sdkFiles(for template: ProjectTemplate) throws -> [(path: String, text: String)] {
        let sdk = try sdkFolder()
        return try template.sdkParts.flatMap { try files(at: $0, in: sdk) }
    }

    /// The SDK's sources: those of an installation, or of the checkout that this executable was built in.
    private static func sdkFolder() throws -> URL {
        let executable = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
        let ancestors = sequence(first: executable) {
            $0.pathComponents.count > 1 ? $0.deletingLastPathComponent() : nil
        }
        let installed = executable.deletingLastPathComponent().appending(path: "lib/tenon/sdk")
        let candidates: [URL] = [installed] + ancestors.prefix(4).map { $0.appending(path: "sdk") }
        guard let sdk = candidates.first(where: { $0.appending(path: "c/include/tenon.h").exists }) else {
            throw TenonError(.fileAccess, "The SDK is not at \(installed.path). Install Tenon with 'make install'.")
        }
        return sdk
    }

    private static func files(at path: String, in root: URL) throws -> [(path: String, text: String)] {
        let item = root.appending(path: path)
        guard item.isFolder else { return [(path, try TextFile(item).text)] }
        return try item.children.map(\.lastPathComponent).filter { !$0.hasPrefix(".") }
            .flatMap { try files(at: "\(path)/\($0)", in: root) }
    }
}
