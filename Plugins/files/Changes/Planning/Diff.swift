/// The lines in which two texts differ.
struct Diff {
    /// Lines of the old text, and those of the new one that take their place.
    struct Hunk {
        let old: Range<Int>
        let new: Range<Int>
    }

    /// The search for the fewest changes takes the square of this many lines. Beyond them, a coarser answer has to do.
    private static let mostSearched: Int = 4_000

    /// Each line with its line feed.
    let oldLines: [ArraySlice<UInt8>]
    let newLines: [ArraySlice<UInt8>]
    private(set) var hunks: [Hunk] = []

    init(from old: [UInt8], to new: [UInt8]) {
        (oldLines, newLines) = (old.lines, new.lines)
        let head = zip(oldLines, newLines).prefix(while: ==).count { _ in true }
        let tail = zip(oldLines[head...].reversed(), newLines[head...].reversed()).prefix(while: ==).count { _ in true }
        let (before, after) = (Array(oldLines[head...].dropLast(tail)), Array(newLines[head...].dropLast(tail)))
        var (removed, added) = (Set(before.indices), Set(after.indices))
        if before.count + after.count <= Self.mostSearched {
            (removed, added) = ([], [])
            for step in after.difference(from: before) {
                switch step {
                case .remove(let offset, _, _): removed.insert(offset)
                case .insert(let offset, _, _): added.insert(offset)
                }
            }
        } else if before.count == after.count {
            removed = removed.filter { before[$0] != after[$0] }
            added = removed
        }
        var (left, right) = (0, 0)
        while left < before.count || right < after.count {
            let start = (left, right)
            while removed.contains(left) { left += 1 }
            while added.contains(right) { right += 1 }
            if start != (left, right) {
                hunks.append(Hunk(old: head + start.0..<head + left, new: head + start.1..<head + right))
            }
            (left, right) = (left + 1, right + 1)
        }
    }

    /// What turns the old text into the new one.
    var replacements: [TextFile.Replacement] {
        func offset(of line: Int) -> Int {
            line < oldLines.count ? oldLines[line].startIndex : oldLines.last?.endIndex ?? 0
        }
        return hunks.map {
            TextFile.Replacement(
                range: offset(of: $0.old.lowerBound)..<offset(of: $0.old.upperBound),
                text: Array(newLines[$0.new].joined()))
        }
    }

    /// The hunks in the unified format, with `context` lines around each. It says so if it stops at `limit` lines.
    func unified(context: Int, limit: Int) -> String {
        var groups: [[Hunk]] = []
        for hunk in hunks {
            if let last = groups.last?.last, hunk.old.lowerBound - last.old.upperBound <= 2 * context {
                groups[groups.count - 1].append(hunk)
            } else {
                groups.append([hunk])
            }
        }
        let lines = groups.flatMap { section(of: $0, context: context) }
        let rest = lines.count > limit ? ["[\(lines.count - limit) more lines of this diff are not shown.]"] : []
        return (lines.prefix(limit) + rest).joined(separator: "\n")
    }

    private func section(of group: [Hunk], context: Int) -> [String] {
        guard let first = group.first, let last = group.last else { return [] }
        let (lead, trail) = (min(context, first.old.lowerBound), min(context, oldLines.count - last.old.upperBound))
        func span(_ start: Int, _ end: Int) -> String {
            let count = end + trail - (start - lead)
            return "\(start - lead + (count == 0 ? 0 : 1)),\(count)"
        }
        func marked(_ mark: String, _ lines: ArraySlice<ArraySlice<UInt8>>) -> [String] {
            lines.flatMap {
                $0.last == 0x0A ? [mark + $0.dropLast().text] : [mark + $0.text, "\\ No newline at end of file"]
            }
        }
        var lines = [
            "@@ -\(span(first.old.lowerBound, last.old.upperBound)) +\(span(first.new.lowerBound, last.new.upperBound)) @@"
        ]
        var position = first.old.lowerBound - lead
        for hunk in group {
            lines += marked(" ", oldLines[position..<hunk.old.lowerBound])
            lines += marked("-", oldLines[hunk.old]) + marked("+", newLines[hunk.new])
            position = hunk.old.upperBound
        }
        return lines + marked(" ", oldLines[position..<position + trail])
    }
}

extension [UInt8] {
    /// Each line with its line feed, if it has one.
    var lines: [ArraySlice<UInt8>] {
        split(separator: 0x0A, omittingEmptySubsequences: false).filter { $0.startIndex < count }
            .map { self[$0.startIndex..<Swift.min($0.endIndex + 1, count)] }
    }
}
