import PluginDocuments

/// An .xlsx file, whose sheets are read one at a time.
final class Workbook {
    private(set) var sheetNames: [String] = []
    private let archive: Archive
    private let links: [Archive.Relationship]
    private var sheetParts: [String: String] = [:]
    private var startsIn1904: Bool = false
    /// What all sheets share, once one has been read.
    private var shared: (strings: [String], formats: [NumberFormat])?

    init(_ bytes: [UInt8], name: String) throws {
        archive = try Archive(bytes, name: name)
        let main = try archive.mainPart(usually: "xl/workbook.xml")
        links = try archive.relationships(of: main)
        let parts = Dictionary(links.filter { $0.kind == "worksheet" }.map { ($0.id, $0.part) }) { first, _ in first }
        var hidden: [String] = []
        try archive.read(main) { event in
            switch event {
            case .start("workbookPr", let attributes): startsIn1904 = ["1", "true"].contains(attributes["date1904"])
            case .start("sheet", let attributes):
                guard let name = attributes["name"], let part = parts[attributes["id"] ?? ""] else { return }
                sheetParts[name] = part
                if attributes["state"] ?? "visible" == "visible" {
                    sheetNames.append(name)
                } else {
                    hidden.append(name)
                }
            default: break
            }
        }
        sheetNames += hidden
        guard !sheetNames.isEmpty else { throw archive.damage("the workbook has no sheet") }
    }

    func grid(of sheet: String) throws -> Grid {
        let shared = try self.shared ?? (strings(), formats())
        self.shared = shared
        var reader = WorksheetReader(
            grid: Grid(name: "\(archive.name) (sheet \(sheet))"), strings: shared.strings, formats: shared.formats,
            startsIn1904: startsIn1904, archive: archive)
        try archive.read(sheetParts[sheet] ?? "") { try reader.handle($0) }
        return reader.grid
    }

    private func read(_ kind: String, _ handle: (XMLReader.Event) -> Void) throws {
        if let link = links.first(where: { $0.kind == kind }) { try archive.read(link.part, isRequired: false, handle) }
    }

    private func strings() throws -> [String] {
        var strings: [String] = []
        var text = RichText()
        try read("sharedStrings") { event in
            if case .end("si") = event { strings.append(text.take()) } else { text.handle(event) }
        }
        return strings
    }

    /// The format of each cell style.
    private func formats() throws -> [NumberFormat] {
        var codes: [String: String] = [:]
        var formats: [NumberFormat] = []
        var isInCellStyles = false
        try read("styles") { event in
            switch event {
            case .start("numFmt", let attributes): codes[attributes["numFmtId"] ?? ""] = attributes["formatCode"]
            case .start("cellXfs", _): isInCellStyles = true
            case .end("cellXfs"): isInCellStyles = false
            case .start("xf", let attributes) where isInCellStyles:
                let id = attributes["numFmtId"] ?? ""
                formats.append(codes[id].map(NumberFormat.init(code:)) ?? NumberFormat(builtIn: Int(id) ?? 0))
            default: break
            }
        }
        return formats
    }
}

/// Gathers a workbook's string from its runs, without its guide to pronunciation.
struct RichText {
    private var text: String = ""
    private var isInText: Bool = false
    private var isInGuide: Bool = false

    mutating func handle(_ event: XMLReader.Event) {
        switch event {
        case .start("t", _): isInText = true
        case .end("t"): isInText = false
        case .start("rPh", _): isInGuide = true
        case .end("rPh"): isInGuide = false
        case .text(let more) where isInText && !isInGuide: text += more
        default: break
        }
    }

    mutating func take() -> String {
        defer { text = "" }
        guard text.utf8.contains(UInt8(ascii: "_")), text.contains("_x0") else { return text }
        // A control character is spelled as in _x000D_, and so is an underscore that could be taken for that.
        return text.replacing(/_x(0[0-9A-Fa-f]{3})_/) { match in
            UInt32(match.1, radix: 16).flatMap(Unicode.Scalar.init).map { $0 == "\r" ? "" : String($0) } ?? ""
        }
    }
}
