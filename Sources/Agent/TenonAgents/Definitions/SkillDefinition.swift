import Foundation
import TenonSupport

/// A folder with a `SKILL.md`. Other tools add keys of their own to its header, so unknown ones are ignored.
struct SkillDefinition: Sendable {
    private static let fileName: String = "SKILL.md"

    let name: String
    let description: String
    let text: String
    /// Other tools let a skill be kept for the user to call by hand.
    private let isOffered: Bool

    /// The skill in the folder that a value names, or else those in its subfolders.
    ///
    /// One that cannot be read is left out, and `notices` says so.
    static func all(at node: YAMLNode, notices: inout [String]) throws -> [SkillDefinition] {
        let folder = try node.url()
        let own: URL = folder.lastPathComponent == fileName ? folder : folder.appending(path: fileName)
        let files: [URL] = own.exists ? [own] : folder.children.map { $0.appending(path: fileName) }.filter(\.exists)
        guard !files.isEmpty else {
            throw node.place.fault("There is no \(fileName) in \(folder.path) or its subfolders. Check the path.")
        }
        return files.compactMap { file in
            do {
                let skill = try SkillDefinition(file)
                return skill.isOffered ? skill : nil
            } catch {
                notices.append("\(error) The skill is left out.")
                return nil
            }
        }
    }

    private init(_ url: URL) throws {
        let file = try MarkdownFile(url)
        name = try file.header["name"]?.string() ?? url.deletingLastPathComponent().lastPathComponent
        description = try file.header.required("description").string().trimmingCharacters(in: .newlines)
        isOffered = try file.header["disable-model-invocation"]?.bool() != true
        let folder = url.deletingLastPathComponent()
        text = file.body + (folder.children.count > 1 ? "\n\nThis skill's own files are in \(folder.path)." : "")
    }
}
