import TenonSDK

/// What a reader sees of a file or a web page.
package struct Document: Sendable {
    /// A line of a text file or a PDF, or a paragraph or a table's row of anything else.
    package struct Line: Sendable {
        package let text: String
        /// Counted from 1. Only a PDF has pages.
        package let page: Int?
        /// From 1 to 6 if this is a heading, whose text then starts with that many `#`.
        package let headingLevel: Int?

        package init(_ text: String, page: Int? = nil, headingLevel: Int? = nil) {
            self.text = text
            self.page = page
            self.headingLevel = headingLevel
        }
    }

    package var lines: [Line]
    /// What could not be read, each as a sentence in square brackets.
    package var notes: [String]

    package init(lines: [Line], notes: [String] = []) {
        self.lines = lines
        self.notes = notes
    }

    /// Splits UTF-8 into lines, the same whatever its byte-order mark and line ends.
    package init(text: [UInt8], isMarkdown: Bool = false) {
        let separator: UInt8 = text.contains(0x0A) ? 0x0A : 0x0D
        var parts = text.trimmingPrefix("\u{FEFF}".utf8).split(separator: separator, omittingEmptySubsequences: false)
        if parts.last?.isEmpty == true { parts.removeLast() }
        var isFenced = false
        notes = []
        lines = parts.map { part in
            let text = String(decoding: part.last == 0x0D ? part.dropLast() : part, as: UTF8.self)
            guard isMarkdown else { return Line(text) }
            if part.starts(with: "```".utf8) || part.starts(with: "~~~".utf8) { isFenced.toggle() }
            let level = part.prefix { $0 == UInt8(ascii: "#") }.count
            let isHeading = !isFenced && (1...6).contains(level) && part.dropFirst(level).first == UInt8(ascii: " ")
            return Line(text, headingLevel: isHeading ? level : nil)
        }
    }

    /// Converts a document of any format that has text.
    ///
    /// - Parameters:
    ///   - bytes: The whole file.
    ///   - format: What it is.
    ///   - name: What errors call it.
    ///   - path: Where it lies, if it is a file.
    ///   - encoding: The encoding of text or HTML, if something outside it says so.
    package init(_ bytes: [UInt8], format: Format, name: String, path: String? = nil, encoding: String? = nil)
        async throws
    {
        switch format {
        case .text: self.init(text: try WebText.utf8(of: bytes, declared: encoding, name: name))
        case .html:
            let source = try WebText.utf8(of: bytes, declared: encoding ?? WebText.charset(inHTML: bytes), name: name)
            self.init(lines: try HTMLReader.lines(of: source, name: name))
        case .pdf: self = try await PDFReader(bytes: bytes, path: path, name: name).document()
        case .word: self.init(lines: try WordReader.lines(of: Archive(bytes, name: name)))
        case .openDocument: self.init(lines: try OpenDocumentReader.lines(of: Archive(bytes, name: name)))
        case .workbook, .unreadable: throw format.refusal(of: name)
        }
        if format == .text || format == .html, lines.contains(where: { $0.text.unicodeScalars.contains("\u{FFFD}") }) {
            notes.append("[Each \u{FFFD} stands for a character that could not be decoded.]")
        }
    }

    /// A line as the model is shown it: after its page's number, if it is the first of that page to be shown.
    package func text(at index: Int, isFirstShown: Bool = false) -> String {
        let line = lines[index]
        guard let page = line.page, isFirstShown || index == 0 || lines[index - 1].page != page else {
            return line.text
        }
        return "[Page \(page)]\n\(line.text)"
    }
}
