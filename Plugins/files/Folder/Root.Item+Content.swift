import PluginDocuments
import TenonSDK

/// What a file of any kind has to show.
enum Content {
    /// Text, a document, or tables that are short enough to read whole.
    case text(Document)
    /// The card of each table, as the model is shown it.
    case cards([String])
}

extension Root.Item {
    /// In bytes. A model adds up longer tables badly, and is better off with SQL.
    private static let longestTable: Int = 1_000

    /// Reads a file of any kind, or throws a failure that names it and the cause.
    func content(encoding: String? = nil) async throws -> Content {
        let bytes = try bytes()
        let format = format(of: bytes, encoding: encoding)
        var notes: [String] = []
        if format == .workbook || (isDelimited && bytes.count > Self.longestTable) {
            let file = try SheetFile(self, bytes: bytes, encoding: encoding)
            do {
                let grids = try file.grids()
                let isShort = format == .workbook && grids.reduce(0) { $0 + $1.grid.size } <= Self.longestTable
                return isShort ? .text(Self.rows(of: grids)) : .cards(try grids.map(file.card))
            } catch let failure as ToolFailure where format != .workbook {
                notes = ["[\(failure.message)]"]
            }
        }
        var document = try await document(in: bytes, encoding: encoding)
        document.notes += notes
        return .text(document)
    }

    /// The file as lines, even if it holds long tables. `isSource` leaves HTML as it is written.
    func document(encoding: String? = nil, isSource: Bool = false) async throws -> Document {
        try await document(in: bytes(), encoding: encoding, isSource: isSource)
    }

    /// Whether its name says that it is a table in plain text.
    var isDelimited: Bool { ["csv", "tsv"].contains(suffix) }

    var isMarkdown: Bool { ["md", "markdown"].contains(suffix) }

    private func document(in bytes: [UInt8], encoding: String?, isSource: Bool = false) async throws -> Document {
        switch format(of: bytes, encoding: encoding) {
        case .workbook: Self.rows(of: try SheetFile(self, bytes: bytes, encoding: nil).grids())
        case let format where format == .text || (format == .html && isSource):
            Document(text: try text(in: bytes, encoding: encoding), isMarkdown: isMarkdown)
        case let format: try await Document(bytes, format: format, name: name, path: path, encoding: encoding)
        }
    }

    private static func rows(of grids: [(sheet: String, grid: Grid)]) -> Document {
        Document(
            lines: grids.flatMap { sheet, grid in
                [Document.Line("# \(sheet)", headingLevel: 1)]
                    + grid.rows.indices.map { Document.Line(grid.line(at: $0)) }
            }, notes: grids.flatMap(\.grid.notes))
    }
}

extension [String] {
    /// A note for lines that hold a checklist, since a small model takes an empty box for a ticked one.
    var legend: [String] {
        let boxes = map { $0.drop { $0.isWhitespace || "-*+".contains($0) } }
        return boxes.contains { $0.hasPrefix("[ ]") }
            ? ["[A line with [ ] is still open, and one with [x] is done.]"] : []
    }
}
