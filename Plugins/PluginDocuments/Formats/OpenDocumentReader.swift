/// Reads an .odt file: its body with tracked changes accepted, and then its headers and footers.
struct OpenDocumentReader {
    /// Deleted text, and what describes a comment or an index.
    private static let unseen: Set<String> = [
        "tracked-changes", "note-citation", "creator", "creator-initials", "binary-data", "table-of-content-source",
    ]

    private var writer = LineWriter()
    private var namedStyles: [String: LineWriter.Style] = [:]
    /// The style that is being defined.
    private var styleName: String = ""
    /// The style within each open paragraph and span. Text outside those is not content.
    private var styles: [LineWriter.Style] = []
    private var unseenDepth: Int = 0
    private var listDepth: Int = 0
    /// How many notes and comments are open. Their paragraphs stay in the line that they belong to.
    private var asideDepth: Int = 0

    static func lines(of archive: Archive) throws -> [Document.Line] {
        if try archive.part("META-INF/manifest.xml")?.firstRange(of: Array("encryption-data".utf8)) != nil {
            throw archive.encryption
        }
        var margins = OpenDocumentReader()
        try archive.read("styles.xml", isRequired: false) { margins.handle($0) }
        var body = OpenDocumentReader(namedStyles: margins.namedStyles)
        try archive.read("content.xml") { body.handle($0) }
        let rest = margins.writer.finish()
        return body.writer.finish() + (rest.isEmpty ? [] : [Document.Line("# Page header and footer", headingLevel: 1)])
            + rest
    }

    private init(namedStyles: [String: LineWriter.Style] = [:]) { self.namedStyles = namedStyles }

    private mutating func handle(_ event: XMLReader.Event) {
        switch event {
        case .start(let name, _) where unseenDepth > 0 || Self.unseen.contains(name): unseenDepth += 1
        case .end where unseenDepth > 0: unseenDepth -= 1
        case .start(let name, let attributes): start(name, attributes)
        case .text(let text): if unseenDepth == 0, let style = styles.last { writer.write(text, style: style) }
        case .end(let name): end(name)
        }
    }

    private mutating func start(_ name: String, _ attributes: XMLReader.Attributes) {
        switch name {
        case "style":
            styleName = attributes["name"] ?? ""
            namedStyles[styleName] = namedStyles[attributes["parent-style-name"] ?? ""]
        case "default-style", "list-style", "outline-style": styleName = "?"
        case "text-properties": namedStyles[styleName, default: []].formUnion(Self.style(of: attributes))
        case "p", "h", "span":
            let inherited = name == "span" ? styles.last ?? [] : []
            styles.append(inherited.union(namedStyles[attributes["style-name"] ?? ""] ?? []))
            if name == "h" { writer.startHeading(level: attributes["outline-level"].flatMap { Int($0) } ?? 1) }
        case "s":
            let count = min(max(attributes["c"].flatMap { Int($0) } ?? 1, 1), 200)
            writer.writeVerbatim(String(repeating: " ", count: count), style: styles.last ?? [])
        case "tab": if !styles.isEmpty { writer.writeVerbatim("\t") }
        case "line-break", "text-box": writer.endParagraph()
        case "list": listDepth += 1
        case "list-item": if asideDepth == 0 { writer.startItem(depth: listDepth - 1) }
        case "table-row": writer.startRow()
        case "table-cell", "covered-table-cell": writer.startCell()
        case "note", "annotation":
            asideDepth += 1
            writer.write(name == "note" ? " [Note: " : " [Comment: ")
        case "frame", "title", "desc": writer.write(" ")
        default: break
        }
    }

    private mutating func end(_ name: String) {
        switch name {
        case "span": styles.removeLast()
        case "p", "h":
            styles.removeLast()
            if asideDepth == 0 { writer.endMarkedParagraph() } else { writer.write(" ") }
        case "list": listDepth -= 1
        case "table-row": writer.endRow()
        case "note", "annotation":
            asideDepth -= 1
            writer.write("]")
        case "frame": writer.write(" ")
        default: break
        }
    }

    private static func style(of properties: XMLReader.Attributes) -> LineWriter.Style {
        let struck: LineWriter.Style = (properties["text-line-through-style"] ?? "none") == "none" ? [] : .struck
        // A position is `super`, `sub` or a percentage of the line's height.
        let position = properties["text-position"]?.prefix { $0 != " " && $0 != "%" } ?? ""
        let height = position == "super" ? 1 : position == "sub" ? -1 : Double(position) ?? 0
        return struck.union(height > 0 ? .raised : height < 0 ? .lowered : [])
    }
}
