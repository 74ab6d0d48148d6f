import TenonSDK

struct EditFile: ChangingTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "The text to replace, exactly as it is now.") let old: String
        @Guide(description: "What to put in its place. Empty to delete it.") let new: String
        @Guide(description: "True to replace it everywhere.") var all: Bool?
    }

    /// In bytes, of the changed lines that the result shows.
    private static let longestShown: Int = 600

    let name: String = "edit_file"
    let description: String = "Replace exact text in a file that you have read."

    var examples: [ToolExample<Arguments>] {
        let files = ["oban.txt": "High water: 06:12\n"]
        return [
            ToolExample(
                Arguments(path: "oban.txt", old: "06:12", new: "06:15"), contains: "High water: 06:15", files: files)
        ]
    }

    func file(for arguments: Arguments) throws -> Root.Item { try Root().existingItem(at: arguments.path) }

    func planner(for arguments: Arguments, on file: Root.Item) throws -> Planner {
        guard !arguments.old.isEmpty else { throw ToolFailure("old must not be empty. To add text, use append_file.") }
        guard !arguments.old.utf8.elementsEqual(arguments.new.utf8) else {
            throw ToolFailure("Nothing was changed, as old and new are the same.")
        }
        return { text in
            let places = try text.places(of: arguments.old, takingAll: arguments.all == true)
            let new = text.normalized(arguments.new)
            let bytes = try text.bytes(after: places.map { TextFile.Replacement(range: $0, text: new) })
            return Change(bytes: bytes, report: Self.report(on: arguments, at: places, in: text))
        }
    }

    private static func report(on edit: Arguments, at places: [Range<Int>], in file: TextFile) -> String {
        let name = file.item.name
        guard places.count == 1 else { return "Changed \(name) in \(places.count) places." }
        guard !edit.new.isEmpty else { return "Deleted from \(name): \(edit.old)" }
        let (place, lines) = (places[0], file.wholeLines(around: places[0]))
        let now =
            file.text[lines.lowerBound..<place.lowerBound] + edit.new.utf8
            + file.text[place.upperBound..<lines.upperBound]
        return now.count <= longestShown
            ? "Changed \(name). It now says: \(now.text)"
            : "Changed \(name) at line \(file.line(at: place.lowerBound))."
    }
}
