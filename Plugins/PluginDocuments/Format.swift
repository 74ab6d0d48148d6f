package import TenonSDK

/// What a file is. Its first bytes say so where they can, and its extension otherwise.
package enum Format: Equatable, Sendable {
    case text, html, pdf, word, openDocument, workbook
    /// The reason continues a sentence that starts with the file's name.
    case unreadable(reason: String)

    private static let byExtension: [String: Format] = [
        "html": .html, "htm": .html, "xhtml": .html, "pdf": .pdf, "docx": .word, "odt": .openDocument,
        "xlsx": .workbook, "xlsm": .workbook,
        "doc": .unreadable(reason: "is an old Word document. Save it as .docx."),
        "xls": .unreadable(reason: "is an old Excel workbook. Save it as .xlsx."),
        "xlsb": .unreadable(reason: "is a binary Excel workbook. Save it as .xlsx."),
        "ods": .unreadable(reason: "is an OpenDocument spreadsheet. Save it as .xlsx or CSV."),
        "numbers": .unreadable(reason: "is a Numbers spreadsheet. Export it as .xlsx or CSV."),
        "pages": .unreadable(reason: "is a Pages document. Export it as .docx or PDF."),
        "ppt": presentation, "pptx": presentation, "odp": presentation,
    ]
    private static let presentation: Format = .unreadable(reason: "is a presentation. Export it as PDF.")
    private static let binary: Format = .unreadable(reason: "is not a text file: it holds a zero byte.")

    /// What an extension in lower case promises.
    package init(extension suffix: String) { self = Self.byExtension[suffix] ?? .text }

    package init(of bytes: [UInt8], extension suffix: String) {
        let promised = Format(extension: suffix)
        let isOffice = [.word, .openDocument, .workbook].contains(promised)
        let otherwise = promised.isText ? Self.binary : promised
        if bytes.starts(with: "%PDF-".utf8) {
            self = .pdf
        } else if bytes.starts(with: [0x50, 0x4B, 0x03, 0x04]) {
            self = promised.isText ? Self(ofArchive: bytes) : promised
        } else if bytes.starts(with: [0xD0, 0xCF, 0x11, 0xE0]) {
            // Office wraps an encrypted file in its old container.
            let reason = "is encrypted, or in an old Office format. Save it as .\(suffix) without a password."
            self = isOffice ? .unreadable(reason: reason) : otherwise
        } else if bytes.starts(with: "SQLite format 3\0".utf8) {
            self = .unreadable(reason: "is an SQLite database. The sqlite plugin reads those.")
        } else if bytes.prefix(8192).contains(0), TextEncoding(markOf: bytes) == nil {
            self = otherwise
        } else {
            // Plain notes are often called .doc, and exported text .xls.
            if case .unreadable = promised, !bytes.isEmpty { self = .text } else { self = promised }
        }
    }

    private init(ofArchive bytes: [UInt8]) {
        let archive = try? Archive(bytes, name: "")
        let parts = archive?.partNames ?? []
        if parts.contains("word/document.xml") {
            self = .word
        } else if parts.contains("xl/workbook.xml") {
            self = .workbook
        } else if (try? archive?.part("mimetype"))?.elementsEqual("application/vnd.oasis.opendocument.text".utf8)
            == true
        {
            self = .openDocument
        } else {
            self = Self.binary
        }
    }

    /// Whether the bytes themselves are text.
    package var isText: Bool { self == .text || self == .html }

    /// Why a file of this format cannot be taken as text.
    package func refusal(of name: String) -> ToolFailure {
        switch self {
        case .unreadable(let reason): ToolFailure("\(name) \(reason)")
        case .pdf: ToolFailure("\(name) is a PDF, not plain text.")
        case .word: ToolFailure("\(name) is a Word document, not plain text.")
        case .openDocument: ToolFailure("\(name) is an OpenDocument file, not plain text.")
        case .workbook: ToolFailure("\(name) is an Excel workbook, not plain text.")
        case .text, .html: Self.binary.refusal(of: name)
        }
    }
}
