import TenonSDK

struct EditFile: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "The few words to change, as they are now.") let old: String
        @Guide(description: "What to put in its place. Empty to delete it.") let new: String
    }

    /// A file of up to this many characters is shown when the text is not in it.
    private static let longestShown: Int = 1_500
    /// How many lines after an edit it may not repeat, and from how many characters a line is not the same by chance.
    private static let nearbyLineCount: Int = 5, shortestEcho: Int = 20

    let name: String = "edit_file"
    let description: String = "Replace or delete a piece of text in a file that you have read."
    let changesState: Bool = true
    let permissions: [PluginPermission] = [.write("{root}")]

    var examples: [ToolExample<Arguments>] {
        let files = ["oban.txt": "High water: 06:12\n"]
        return [
            ToolExample(
                Arguments(path: "oban.txt", old: "06:12", new: "06:15"), contains: "High water: 06:15", files: files)
        ]
    }

    func call(arguments: Arguments) throws -> String {
        let file = try Root().existingItem(at: arguments.path)
        guard !arguments.old.isEmpty else { throw ToolFailure("old must not be empty. To add text, use append_file.") }
        var report = ""
        try file.rewrite { text in

            let arguments = text.contains(arguments.old) ? arguments : Self.narrowed(arguments, toFit: text)
            let place = try Self.place(of: arguments.old, in: text, named: file.name)
            try Self.refuseEcho(in: arguments.new, of: text[place.upperBound...], named: file.name)
            let start =
                text[..<place.lowerBound].lastIndex(where: \.isNewline).map { text.index(after: $0) } ?? text.startIndex
            let end = text[place.upperBound...].firstIndex(where: \.isNewline) ?? text.endIndex
            let line = text[start..<place.lowerBound] + arguments.new + text[place.upperBound..<end]
            // Deleting all that a line says deletes the line, with any bullet.
            if arguments.new.isEmpty, line.allSatisfy({ $0.isWhitespace || "-*•".contains($0) }) {
                report = "Deleted from \(file.name): \(arguments.old)"
                return String(text[..<start] + text[end...].dropFirst(arguments.old.last?.isNewline == true ? 0 : 1))
            }
            report = "Changed \(file.name). It now says: \(line)"
            return String(text[..<start] + line + text[end...])
        }
        return report
    }

    /// An edit without the lines that it leaves as they are, since a model miscopies the blank ones among those.
    private static func narrowed(_ edit: Arguments, toFit text: String) -> Arguments {
        var (old, new) = (edit.old.split(separator: "\n")[...], edit.new.split(separator: "\n")[...])
        func isKept(_ line: Substring?, as other: Substring?) -> Bool {
            old.count > 1 && line == other && line.map(text.contains) == true
        }
        while isKept(old.first, as: new.first) { (old, new) = (old.dropFirst(), new.dropFirst()) }
        while isKept(old.last, as: new.last) { (old, new) = (old.dropLast(), new.dropLast()) }
        guard old.count == 1, new.count <= 1, old != new else { return edit }
        return Arguments(path: edit.path, old: old.joined(separator: "\n"), new: new.joined(separator: "\n"))
    }

    /// A model that writes out a whole passage as `new` may name only its first line as `old`, and so leave the rest twice.
    private static func refuseEcho(in new: String, of rest: Substring, named name: String) throws {
        let following = rest.split(separator: "\n", maxSplits: nearbyLineCount).prefix(nearbyLineCount)
        let added = new.split(separator: "\n").dropFirst()
        guard let echo = added.first(where: { $0.count >= shortestEcho && following.contains($0) }) else { return }
        throw ToolFailure(
            "Nothing was changed, as \(name) would have this line twice: \(echo)\nGive only the words that change as old and new."
        )
    }

    private static func place(of old: String, in text: String, named name: String) throws -> Range<String.Index> {
        // A model often copies the space that follows a line's number in a search's results.
        let bare = old.trimmingPrefix(" ")
        let places = text.ranges(of: text.contains(old) || bare.isEmpty ? old[...] : bare)
        if places.count == 1 { return places[0] }
        let cause =
            places.isEmpty
            ? "\(name) does not have that text. Copy old from the file exactly, or use append_file to add a line."
            : "\(name) has that text \(places.count) times. Give more of the line as old."
        throw ToolFailure("Nothing was changed. \(cause)" + (text.count <= longestShown ? " It says:\n\(text)" : ""))
    }
}
