/// Reads a .docx file: its body with tracked changes accepted, and then its notes, comments, headers and footers.
struct WordReader {
    /// What a style makes of a paragraph or a run.
    private struct Look {
        var headingLevel: Int?
        var listDepth: Int?
        var style: LineWriter.Style = []

        /// Takes in one of the properties of a style, a paragraph or a run.
        mutating func apply(_ property: String, value: String?) {
            let number = value.flatMap { Int8($0) }.map(Int.init)
            switch property {
            case "outlineLvl": headingLevel = number.flatMap { $0 < 9 ? $0 + 1 : nil }
            case "ilvl": listDepth = number
            case "numId": listDepth = value == "0" ? nil : listDepth ?? 0
            case "vertAlign": style.formUnion(value == "superscript" ? .raised : value == "subscript" ? .lowered : [])
            case "strike", "dstrike":
                if ["0", "false", "off"].contains(value) { style.remove(.struck) } else { style.insert(.struck) }
            default: break
            }
        }
    }

    private static let sideParts: [(kind: String, title: String)] = [
        ("footnotes", "Footnotes"), ("endnotes", "Endnotes"), ("comments", "Comments"), ("header", "Page header"),
        ("footer", "Page footer"),
    ]
    /// Deleted text, earlier formatting, tab stops, and a second copy of a drawing's text.
    private static let unseen: Set<String> = ["del", "moveFrom", "pPrChange", "rPrChange", "tabs", "Fallback"]

    private let looks: [String: Look]
    private var writer = LineWriter()
    private var paragraph = Look()
    private var run = Look()
    private var unseenDepth: Int = 0
    private var isInText: Bool = false
    private var cellSpan: Int = 1

    static func lines(of archive: Archive) throws -> [Document.Line] {
        let main = try archive.mainPart(usually: "word/document.xml")
        let links = try archive.relationships(of: main)
        let looks = try links.first { $0.kind == "styles" }.map { try self.looks(in: $0.part, of: archive) } ?? [:]
        func lines(in part: String) throws -> [Document.Line] {
            var reader = WordReader(looks: looks)
            try archive.read(part) { reader.handle($0) }
            return reader.writer.finish()
        }
        return try lines(in: main)
            + sideParts.flatMap { kind, title in
                let found = try links.filter { $0.kind == kind }.flatMap { try lines(in: $0.part) }
                return found.isEmpty ? [] : [Document.Line("# \(title)", headingLevel: 1)] + found
            }
    }

    private static func looks(in part: String, of archive: Archive) throws -> [String: Look] {
        var looks: [String: Look] = [:]
        var id = ""
        try archive.read(part, isRequired: false) { event in
            guard case .start(let name, let attributes) = event else { return }
            switch name {
            case "style": id = attributes["styleId"] ?? ""
            case "basedOn": if looks[id] == nil { looks[id] = looks[attributes["val"] ?? ""] }
            case "name":
                // A built-in style has its English name here, whatever the user's language.
                let title = attributes["val"]?.lowercased() ?? ""
                if let level = title == "title" ? 1 : title.hasPrefix("heading ") ? Int(title.dropFirst(8)) : nil {
                    looks[id] = Look(headingLevel: level)
                }
            default: looks[id, default: Look()].apply(name, value: attributes["val"])
            }
        }
        return looks
    }

    private mutating func handle(_ event: XMLReader.Event) {
        switch event {
        case .start(let name, _) where unseenDepth > 0 || Self.unseen.contains(name): unseenDepth += 1
        case .end where unseenDepth > 0: unseenDepth -= 1
        case .start(let name, let attributes): start(name, attributes)
        case .text(let text): if isInText { writer.writeVerbatim(text, style: run.style) }
        case .end(let name): end(name)
        }
    }

    private mutating func start(_ name: String, _ attributes: XMLReader.Attributes) {
        switch name {
        case "p": paragraph = Look()
        case "r": run = Look(style: paragraph.style)
        case "t": isInText = true
        case "pStyle": paragraph = looks[attributes["val"] ?? ""] ?? Look()
        case "rStyle": run.style.formUnion(looks[attributes["val"] ?? ""]?.style ?? [])
        case "outlineLvl", "ilvl", "numId": paragraph.apply(name, value: attributes["val"])
        case "vertAlign", "strike", "dstrike": run.apply(name, value: attributes["val"])
        case "tab", "ptab": writer.writeVerbatim("\t")
        case "br", "cr", "txbxContent": writer.endParagraph()
        case "noBreakHyphen": writer.write("-", style: run.style)
        case "footnoteReference", "endnoteReference": writer.write("[^\(attributes["id"] ?? "")]")
        case "footnote", "endnote": if attributes["type"] == nil { writer.write("[^\(attributes["id"] ?? "")]:") }
        case "tr": writer.startRow()
        case "tc": writer.startCell()
        case "gridSpan": cellSpan = min(max(attributes["val"].flatMap { Int($0) } ?? 1, 1), 50)
        // The parts of an equation.
        case "sup": writer.write("^")
        case "den": writer.write("/")
        case "sub", "e", "num", "sym": writer.markSeam()
        default: break
        }
    }

    private mutating func end(_ name: String) {
        switch name {
        case "t": isInText = false
        case "pPr":
            if let level = paragraph.headingLevel {
                writer.startHeading(level: level)
            } else if let depth = paragraph.listDepth {
                writer.startItem(depth: depth)
            }
        case "p": writer.endMarkedParagraph()
        case "tc":
            for _ in 1..<cellSpan { writer.startCell() }
            cellSpan = 1
        case "tr": writer.endRow()
        case "sup", "sub", "den": writer.markSeam()
        default: break
        }
    }
}
