import TenonSDK

/// Has the model write a file anew, or one part of a long file, in a session of its own.
///
/// A small model copies well, and is bad at naming the text to replace.
struct Revision {
    private static let instructions: String = """
        You edit a file. Reply with all of the text that you are given, in one code block, with the requested change made. \
        Change only what is asked, and copy every other line exactly.
        """
    /// Ends a part that is not the file's last. Without it and the closing brackets, the model goes on with a list.
    private static let endMark: String = "\n<<< end of this part >>>"
    /// For what is added, and for any reasoning. Besides, a reply may take a token for each byte of its prompt.
    private static let spareTokens: Int = 768
    /// In characters. A longer message has files attached, which would crowd out this one.
    private static let longestMessage: Int = 1_500

    let file: TextFile
    let request: String
    let userMessage: String?

    func change() async throws -> Change {
        let parts = try Excerpt.candidates(
            in: file, for: [request, String(userMessage?.prefix(Self.longestMessage) ?? "")])
        // In doubt a small model takes the last, so that is the best match.
        let part = try await choice(among: parts.reversed())
        let reply = try await ask(prompt(for: part))
        do {
            return try change(of: part, to: reply)
        } catch let failure as ToolFailure {
            let objection = "\n\nAn earlier reply was refused. \(failure.message)"
            return try change(of: part, to: await ask(prompt(for: part) + objection))
        }
    }

    private var task: String {
        guard let message = userMessage, message != request else { return "Request: \(request)" }
        let start = message.prefix(Self.longestMessage) + (message.count > Self.longestMessage ? " [cut]" : "")
        return "The user wrote: \(start)\nRequest for this file: \(request)"
    }

    private func prompt(for part: Excerpt) -> String {
        let name = file.item.name
        let title =
            part.isWhole ? "The file \(name):" : "Lines \(part.place) of \(name). The rest of the file stays as it is:"
        let setting =
            part.setting.isEmpty
            ? "" : "For reference, these lines come earlier in \(name):\n\(CodeBlock.fenced(part.setting))\n\n"
        return """
            \(setting)\(title)
            \(CodeBlock.fenced(part.text + (part.isEnd ? "" : Self.endMark + part.closers)))

            \(task)
            Reply with one code block that has this text of \(name), and no other file.
            """
    }

    private func choice(among parts: [Excerpt]) async throws -> Excerpt {
        guard parts.count > 1 else { return parts[0] }
        let list = zip(1..., parts).map { number, part in
            "Part \(number)\(part.isEnd ? ", the end of the file, where new things go" : ""):\n\(CodeBlock.fenced(part.setting + (part.setting.isEmpty ? "" : "\n…\n") + part.text))"
        }
        let reply = try await ask(
            "\(list.joined(separator: "\n\n"))\n\n\(task)\nWhich part of \(file.item.name) has what must change?",
            instructions: "Reply with the number of one part, and nothing else.")
        guard let number = reply.firstMatch(of: /\d+/).flatMap({ Int($0.0) }), (1...parts.count).contains(number) else {
            throw ToolFailure(
                "Nothing was changed, as the place in \(file.item.name) is unclear. Quote words from there in the request."
            )
        }
        return parts[number - 1]
    }

    private func ask(_ prompt: String, instructions: String = Self.instructions) async throws -> String {
        do {
            // A reply is a copy, so one that is much longer has run off, and could go on for minutes.
            let limit: Int = Self.spareTokens + prompt.utf8.count
            let question = GeneratedContent(properties: [
                "prompt": prompt, "instructions": instructions, "max_tokens": limit,
            ])
            return try await String(PluginHost.request("session.ask", question))
        } catch let failure as ToolFailure {
            throw ToolFailure("Nothing was changed. \(failure.message) To replace exact text, use edit_file.")
        }
    }

    private func change(of part: Excerpt, to reply: String) throws -> Change {
        let name = file.item.name
        var text = try CodeBlock.content(of: reply, mayHoldFences: part.text.contains("```") || file.item.isMarkdown)
        if !part.isEnd, let mark = text.firstRange(of: Self.endMark) {
            guard Excerpt.words(in: String(text[mark.upperBound...])).isEmpty else {
                throw ToolFailure("Nothing was changed, as the new text went on past lines \(part.place) of \(name).")
            }
            text = String(text[..<mark.lowerBound])
        }
        // The lines that were shown for reference are in the file already.
        if case let echo = part.setting + "\n", !part.setting.isEmpty, !part.text.hasPrefix(echo) {
            text.trimPrefix(echo)
        }
        // Deleting all of a part takes its line end along.
        let end = text.isEmpty ? min(part.range.upperBound + 1, file.text.count) : part.range.upperBound
        let new = Array(file.text[..<part.range.lowerBound] + text.utf8 + file.text[end...])
        let diff = Diff(from: file.text, to: new)
        guard !diff.hunks.isEmpty else {
            throw ToolFailure(
                "Nothing was changed: the new text of \(part.isWhole ? name : "lines \(part.place) of \(name)") is the same as the old."
            )
        }
        try refuseElision(in: diff, of: part)
        let scope =
            part.isWhole ? [] : ["[Only lines \(part.place) were looked at.\(leftovers(of: diff, outside: part))]"]
        return Change(
            bytes: try file.bytes(after: diff.replacements),
            report: (["Changed \(name):", diff.unified(context: 1, limit: 60)] + scope).joined(separator: "\n"))
    }

    /// A model that tires of copying writes dots or a comment in place of lines, or only the lines that it changed.
    private func refuseElision(in diff: Diff, of part: Excerpt) throws {
        func dots(in lines: ArraySlice<ArraySlice<UInt8>>) -> Int { lines.count { $0.text.contains(/\.\.\.|…/) } }
        let (asksForDots, named) = (task.contains(/\.\.\.|…/), Excerpt.words(in: task))
        let hasPlaceholder = diff.hunks.contains { hunk in
            let (old, new) = (diff.oldLines[hunk.old], diff.newLines[hunk.new])
            let hasRemark = new.contains { line in
                line.text.starts(with: /\s*(#|\/\/|\/\*|<!--|--|;|\(|\[)/)
                    && !Excerpt.words(in: line.text).isSubset(
                        of: named.union(old.flatMap { Excerpt.words(in: $0.text) }))
            }
            return (hasRemark && new.count < old.count) || (!asksForDots && dots(in: new) > dots(in: old))
        }
        let lost = diff.oldLines.count - diff.newLines.count
        let unnamed = diff.hunks.flatMap { diff.oldLines[$0.old] }.map { Excerpt.words(in: $0.text) }
            .count { !$0.isEmpty && $0.isDisjoint(with: named) }
        let losesHalf = lost * 2 >= part.lines.count && (lost > 3 || min(lost, unnamed) > 1)
        guard hasPlaceholder || losesHalf else { return }
        throw ToolFailure(
            "Nothing was changed, as the new text of \(file.item.name) leaves lines out. To delete much text, use edit_file."
        )
    }

    /// Says so if a word that the request names was taken out here, and is still elsewhere, as after half a renaming.
    private func leftovers(of diff: Diff, outside part: Excerpt) -> String {
        func words(_ lines: [ArraySlice<UInt8>]) -> Set<String> { Set(lines.flatMap { Excerpt.words(in: $0.text) }) }
        let gone = words(diff.hunks.flatMap { diff.oldLines[$0.old] }).subtracting(
            words(diff.hunks.flatMap { diff.newLines[$0.new] }))
        let others = Array(diff.oldLines[..<part.lines.lowerBound] + diff.oldLines[part.lines.upperBound...])
        let left = gone.intersection(Excerpt.words(in: request)).filter {
            $0.count > 3 && $0.contains(where: \.isLetter)
        }
        guard !left.isEmpty, let word = left.intersection(words(others)).min() else { return "" }
        return " Other lines still have \(word). To replace it everywhere, use edit_file with all."
    }
}
