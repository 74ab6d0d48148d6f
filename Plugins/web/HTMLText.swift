/// What a reader sees of a page: its words, a line for each block, and where its links lead.
struct HTMLText {
    private static let hidden: Set<String> = ["script", "style", "svg", "template", "noscript"]
    private static let blocks: Set<String> = [
        "p", "div", "br", "hr", "tr", "li", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "title", "section",
        "article", "header", "footer", "nav", "pre",
        "blockquote", "table", "ul", "ol",
    ]
    private static let entities: [Substring: String] = [
        "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'", "nbsp": " ", "ndash": "–", "mdash": "—",
        "hellip": "…", "lsquo": "‘", "rsquo": "’",
        "ldquo": "“", "rdquo": "”", "copy": "©", "deg": "°", "euro": "€", "pound": "£", "szlig": "ß",
    ]
    /// The endings of names such as `eacute`, with the marks that they stand for.
    private static let accents: [Substring: String] = [
        "grave": "\u{300}", "acute": "\u{301}", "circ": "\u{302}", "tilde": "\u{303}", "uml": "\u{308}",
        "ring": "\u{30A}", "cedil": "\u{327}",
    ]

    private var rest: ArraySlice<UInt8>
    private var bytes: [UInt8] = []
    private var link: String?
    private var isPreformatted: Bool = false

    init(_ source: String) {
        rest = Array(source.utf8)[...]
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "<"), let next = rest.first.map({ Character(Unicode.Scalar($0)) }),
                next.isLetter || "/!?".contains(next)
            {
                readTag()
            } else {
                bytes.append(byte < 0x20 && !isPreformatted ? UInt8(ascii: " ") : byte)
            }
        }
    }

    var text: String {
        let lines = String(decoding: bytes, as: UTF8.self).split(whereSeparator: \.isNewline).map {
            $0.split(separator: " ").joined(separator: " ")
        }
        return lines.filter { !$0.isEmpty }.joined(separator: "\n").replacing(/&(#?\w{1,10});/) {
            Self.character(named: $0.1) ?? String($0.0)
        }
    }

    private mutating func readTag() {
        guard !rest.starts(with: "!--".utf8) else { return skip(past: "-->") }
        var quote: UInt8?
        var previous: UInt8 = 0
        let inside = rest.prefix { byte in
            defer { previous = byte }
            if byte == quote {
                quote = nil
            } else if quote == nil, previous == UInt8(ascii: "="), "\"'".utf8.contains(byte) {
                quote = byte
            }
            return quote != nil || byte != UInt8(ascii: ">")
        }
        rest = rest.dropFirst(inside.count + 1)
        let tag = String(decoding: inside, as: UTF8.self)
        let isEnd = tag.hasPrefix("/")
        let name = tag.dropFirst(isEnd ? 1 : 0).prefix { $0.isLetter || $0.isNumber }.lowercased()
        if Self.blocks.contains(name) { bytes += (name == "li" && !isEnd ? "\n- " : "\n").utf8 }
        switch (name, isEnd) {
        case (_, false) where Self.hidden.contains(name) && !tag.hasSuffix("/"): skip(past: "</\(name)>")
        case ("pre", _): isPreformatted = !isEnd
        case ("td", true), ("th", true): bytes += " | ".utf8
        case ("a", false): link = tag.firstMatch(of: /(?i)\shref\s*=\s*["']?([^"'#\s][^"'\s]*)/).map { String($0.1) }
        case ("a", true): bytes += (link.take().map { " (\($0))" } ?? "").utf8
        default: break
        }
    }

    private mutating func skip(past end: String) {
        while !rest.isEmpty, !rest.starts(with: end.utf8, by: { $0 | 0x20 == $1 | 0x20 }) { rest.removeFirst() }
        rest = rest.dropFirst(end.utf8.count)
    }

    private static func character(named name: Substring) -> String? {
        guard name.first == "#" else { return entities[name] ?? accents[name.dropFirst()].map { name.prefix(1) + $0 } }
        let isHex = name.dropFirst().first?.lowercased() == "x"
        return UInt32(name.dropFirst(isHex ? 2 : 1), radix: isHex ? 16 : 10).flatMap(Unicode.Scalar.init).map(
            String.init)
    }
}
