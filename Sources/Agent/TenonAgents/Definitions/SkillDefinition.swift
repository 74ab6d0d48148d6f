import Foundation
import TenonSupport

/// A folder with a `SKILL.md`. Other tools add keys of their own to its header, so unknown ones are ignored.
struct SkillDefinition: Sendable {
    private static let fileName: String = "SKILL.md"

    let name: String
    let description: String
    let text: String

    /// The skill in the folder that a value names, or else those in its subfolders.
    static func all(at node: YAMLNode) throws -> [SkillDefinition] {
        let folder = try node.url()
        let own: URL = folder.lastPathComponent == fileName ? folder : folder.appending(path: fileName)
        let files: [URL] = own.exists ? [own] : folder.children.map { $0.appending(path: fileName) }.filter(\.exists)
        guard !files.isEmpty else {
            throw node.place.fault("There is no \(fileName) in \(folder.path) or its subfolders. Check the path.")
        }
        return try files.sorted { $0.path < $1.path }.map(SkillDefinition.init)
    }

    private init(_ url: URL) throws {
        let file = try MarkdownFile(url)
        name = try file.header["name"]?.string() ?? url.deletingLastPathComponent().lastPathComponent
        description = try file.header.required("description").string().trimmingCharacters(in: .newlines)
        text = file.body
    }
}
