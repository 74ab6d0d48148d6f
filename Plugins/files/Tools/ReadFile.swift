import TenonSDK

struct ReadFile: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "Only to continue a long file.", .minimum(1)) let line: Int?
        @Guide(description: "Only to continue a long line.", .minimum(1)) var column: Int?
        @Guide(description: "Only if the file is not UTF-8.") var encoding: String?
    }

    /// With its footer, a page is within the 8,000 scalars of an output that a session shows the model.
    private static let pageLength: Int = 7_700

    let name: String = "read_file"
    let description: String = "Read a text file."

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(Arguments(path: "oban.txt", line: nil), output: "06:12", files: ["oban.txt": "06:12\n"]),
            ToolExample(Arguments(path: "../oban.txt", line: nil), error: "outside"),
        ]
    }

    func call(arguments: Arguments) throws -> String {
        let (file, notes) = try Root().fileToRead(at: arguments.path)
        let lines = try file.lines(encoding: arguments.encoding)
        let first: Int = (arguments.line ?? 1) - 1
        guard !lines.isEmpty else { return (notes + ["The file is empty."]).joined(separator: "\n") }
        guard lines.indices.contains(first) else { throw ToolFailure("\(file.name) ends at line \(lines.count).") }

        var shown: [String] = []
        var room = Self.pageLength - notes.joined().unicodeScalars.count
        // A model guesses a column from a search's line numbers, and would read 154 as 54. So only a long line has columns.
        var skipped = lines[first].unicodeScalars.count >= room ? (arguments.column ?? 1) - 1 : 0
        for whole in lines[first...] {
            let line = whole.unicodeScalars.dropFirst(skipped)
            if line.count >= room, shown.isEmpty {
                let hint = "[Cut. The line is long; continue at line \(first + 1), column \(skipped + room + 1).]"
                return (notes + [String(line.prefix(room)), hint]).joined(separator: "\n")
            }
            room -= line.count + 1
            guard room >= 0 else { break }
            shown.append(String(line))
            skipped = 0
        }
        let next = first + shown.count + 1
        if next <= lines.count { shown.append("[Cut. The file has \(lines.count) lines; continue at line \(next).]") }
        return (notes + shown + shown.legend).joined(separator: "\n")
    }
}
