/// Writes help from the commands' own declarations, so that the two cannot disagree.
enum Help {
    private static let width: Int = 100

    static func overview(of commands: [Command]) -> String {
        """
        Tenon gives a local language model tools, which are plugins.

        Usage: tenon COMMAND [OPTIONS]

        \(table(commands.map { ($0.name, $0.summary) }))

        'tenon COMMAND --help' describes a command, and 'tenon --version' prints the version.
        """
    }

    static func page(for command: Command, related: [Command]) -> String {
        let operands = command.operands.map { operand in
            switch operand.count {
            case .one: operand.name
            case .optional: "[\(operand.name)]"
            case .any: "[\(operand.name)…]"
            }
        }
        let options: [(String, String)] = (command.flags + [.help]).map { flag in
            (
                flag.spelling + (flag.value.map { " \($0)" } ?? ""),
                flag.help + (flag.isRepeatable ? " May be repeated." : "")
            )
        }
        let sections: [String] = [
            command.summary, (["Usage: tenon", command.name] + operands + ["[OPTIONS]"]).joined(separator: " "),
            table(command.operands.map { ($0.name, $0.help) }), "Options:\n\(table(options))",
            related.isEmpty ? "" : "See also:\n\(table(related.map { ("tenon \($0.name)", $0.summary) }))",
            command.notes,
        ]
        return sections.filter { !$0.isEmpty }.joined(separator: "\n\n")
    }

    static func table(_ rows: [(term: String, text: String)]) -> String {
        let margin = min(rows.map(\.term.count).max() ?? 0, 26) + 4
        let indent = String(repeating: " ", count: margin)
        return rows.map { term, text in
            let gap = term.count + 4 > margin ? "\n\(indent)" : String(indent.dropFirst(term.count + 2))
            return "  \(term)\(gap)\(wrap(text, to: width - margin).joined(separator: "\n\(indent)"))"
        }
        .joined(separator: "\n")
    }

    private static func wrap(_ text: String, to width: Int) -> [String] {
        text.split(separator: " ").reduce(into: []) { lines, word in
            if let last = lines.last, last.count + word.count < width {
                lines[lines.count - 1] += " \(word)"
            } else {
                lines.append(String(word))
            }
        }
    }
}
