import CGumbo
import TenonSDK

/// Reads HTML with gumbo: its words, a line for each block, and where its links lead.
struct HTMLReader {
    private static let maximumSize: Int = 16 << 20
    private static let maximumDepth: Int = 5_000

    private static let unseen: Set<String> = ["script", "style", "template", "iframe", "datalist"]
    private static let blocks: Set<String> = [
        "p", "div", "br", "hr", "dl", "dt", "dd", "title", "section", "article", "aside", "main", "header", "footer",
        "nav", "blockquote", "table", "caption", "figure", "figcaption", "address", "details", "summary", "form",
        "fieldset", "legend", "option", "center",
    ]
    /// These only change the type, so they may fall within a figure.
    private static let emphases: Set<String> = ["b", "strong", "i", "em", "u", "mark", "wbr"]
    /// These need no end tag.
    private static let selfEnding: Set<String> = [
        "p", "li", "dt", "dd", "tr", "td", "th", "option", "br", "hr", "img", "input", "meta", "link", "col", "wbr",
        "area", "source", "",
    ]

    private var writer = LineWriter()
    /// The style within each open element.
    private var styles: [LineWriter.Style] = []
    /// The number of the next item of each open list, or `nil` if it has bullets.
    private var lists: [Int?] = []
    private var verbatimDepth: Int = 0

    static func lines(of source: [UInt8], name: String) throws -> [Document.Line] {
        guard source.count <= maximumSize else {
            throw ToolFailure("\(name) is larger than the limit of \(maximumSize >> 20) MB for HTML.")
        }
        guard !isTooDeep(source) else {
            throw ToolFailure("\(name) nests its elements deeper than the limit of \(maximumDepth).")
        }
        var options = kGumboDefaultOptions
        options.max_errors = 0
        var reader = HTMLReader()
        (source + [0]).withUnsafeBytes { bytes in
            let start = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
            guard let output = gumbo_parse_with_options(&options, start, source.count) else { return }
            reader.walk(from: output.pointee.root)
            gumbo_destroy_output(&options, output)
        }
        return reader.writer.finish()
    }

    /// Counts the tags that are left open, since gumbo's time grows with their square and it cannot be stopped.
    private static func isTooDeep(_ source: [UInt8]) -> Bool {
        var open: [String: Int] = [:]
        var depth = 0
        var isInScript = false
        for tag in source.split(separator: UInt8(ascii: "<")) {
            let isEnd = tag.first == UInt8(ascii: "/")
            let letters = tag.dropFirst(isEnd ? 1 : 0).prefix(20).prefix { (0x61...0x7A).contains($0 | 0x20) }
            let name = String(decoding: letters, as: UTF8.self).lowercased()
            if name == "script" { isInScript = !isEnd }
            let isClosed = tag.firstIndex(of: UInt8(ascii: ">")).map { tag[..<$0].last == UInt8(ascii: "/") } ?? true
            guard !isInScript, !isClosed, !selfEnding.contains(name), !isEnd || open[name, default: 0] > 0 else {
                continue
            }
            open[name, default: 0] += isEnd ? -1 : 1
            depth += isEnd ? -1 : 1
            if depth > maximumDepth { return true }
        }
        return false
    }

    private mutating func walk(from root: UnsafeMutablePointer<GumboNode>) {
        var waiting = [(node: root, isEnd: false)]
        while let (node, isEnd) = waiting.popLast() {
            switch node.pointee.type {
            case GUMBO_NODE_TEXT, GUMBO_NODE_WHITESPACE, GUMBO_NODE_CDATA:
                write(String(cString: node.pointee.v.text.text))
            case GUMBO_NODE_ELEMENT:
                let element = Element(node.pointee.v.element)
                if isEnd {
                    end(element)
                } else if !Self.unseen.contains(element.name) {
                    start(element)
                    waiting += [(node, true)] + element.children.reversed().map { ($0, false) }
                }
            default: break
            }
        }
    }

    private mutating func write(_ text: String) {
        let style = styles.last ?? []
        if verbatimDepth > 0 { writer.writeVerbatim(text, style: style) } else { writer.write(text, style: style) }
    }

    private mutating func start(_ element: Element) {
        styles.append(element.style.union(styles.last ?? []))
        switch element.name {
        case "h1", "h2", "h3", "h4", "h5", "h6": writer.startHeading(level: Int(element.name.dropFirst()) ?? 1)
        case "ul": lists.append(nil)
        case "ol": lists.append(element.number("start") ?? 1)
        case "li":
            let number = (lists.last ?? nil).map { element.number("value") ?? $0 }
            writer.startItem(number.map { "\($0)." } ?? "-", depth: lists.count - 1)
            if let number { lists[lists.count - 1] = number + 1 }
        case "tr": writer.startRow()
        case "td", "th": writer.startCell()
        case "pre", "textarea":
            writer.endLine()
            verbatimDepth += 1
        case "br" where verbatimDepth > 0: write("\n")
        case "img": write(element["alt"].map { $0.isEmpty ? "" : " \($0) " } ?? "")
        default: separate(element)
        }
    }

    private mutating func end(_ element: Element) {
        styles.removeLast()
        switch element.name {
        case "h1", "h2", "h3", "h4", "h5", "h6", "li": writer.endMarkedParagraph()
        case "ul", "ol": lists.removeLast()
        case "tr": writer.endRow()
        case "td", "th": for _ in 1..<min(max(element.number("colspan") ?? 1, 1), 50) { writer.startCell() }
        case "pre", "textarea":
            writer.endLine()
            verbatimDepth -= 1
        case "a" where verbatimDepth == 0:
            guard let link = element["href"], !link.isEmpty,
                !["#", "javascript:", "data:"].contains(where: link.hasPrefix)
            else { return separate(element) }
            write(" (\(link))")
        default: separate(element)
        }
    }

    private mutating func separate(_ element: Element) {
        if Self.blocks.contains(element.name) {
            writer.endParagraph()
        } else if verbatimDepth == 0, !Self.emphases.contains(element.name) {
            writer.markSeam()
        }
    }
}

/// An element of gumbo's tree, valid while that lives.
private struct Element {
    /// Empty for a tag that gumbo does not know.
    let name: String
    private let element: GumboElement

    init(_ element: GumboElement) {
        self.element = element
        name = String(cString: gumbo_normalized_tagname(element.tag))
    }

    var children: [UnsafeMutablePointer<GumboNode>] {
        UnsafeBufferPointer(start: element.children.data, count: Int(element.children.length))
            .compactMap { $0?.assumingMemoryBound(to: GumboNode.self) }
    }

    var style: LineWriter.Style {
        let css = self["style"] ?? ""
        if name == "sup" || (css.contains("vertical-align") && css.contains("super")) { return .raised }
        if ["del", "s", "strike"].contains(name) || css.contains("line-through") { return .struck }
        return name == "sub" ? .lowered : []
    }

    subscript(attribute: String) -> String? {
        var attributes = element.attributes
        return gumbo_get_attribute(&attributes, attribute).map { String(cString: $0.pointee.value) }
    }

    func number(_ attribute: String) -> Int? { self[attribute].flatMap { Int32($0) }.map(Int.init) }
}
