import Foundation
import TenonSession

/// A file that the user adds to a prompt: an image by its extension, and anything else as text.
struct AttachedFile: PromptRepresentable {
    private static let imageExtensions: [String] = ["png", "jpg", "jpeg", "gif", "webp"]
    private static let textLimit: Int = 4 << 20

    let promptRepresentation: Prompt

    init(_ path: String) throws {
        let url = URL(filePath: path.expandingHome).absoluteURL
        guard Self.imageExtensions.contains(url.pathExtension.lowercased()) else {
            let text = try TextFile(url, limit: Self.textLimit).text
            guard !text.utf8.contains(0) else {
                throw TenonError(.invalidInput, "\(url.path) is not text. Attach a text file or an image.")
            }
            // The fence is longer than any run of backticks inside, so that the text cannot end it.
            let fence = String(repeating: "`", count: max(text.split { $0 != "`" }.map(\.count).max() ?? 0, 2) + 1)
            promptRepresentation = Prompt(
                "The file \(url.lastPathComponent):\n\(fence)\n\(text.trimmingCharacters(in: .newlines))\n\(fence)\n")
            return
        }
        _ = try File(reading: url)
        promptRepresentation = Attachment(imageURL: url).label(url.lastPathComponent).promptRepresentation
    }
}

extension Prompt {
    /// The files, and then what is asked about them.
    init(_ text: String, attaching files: [AttachedFile]) {
        self.init(files.map(\.promptRepresentation) + [Prompt(text)])
    }
}
