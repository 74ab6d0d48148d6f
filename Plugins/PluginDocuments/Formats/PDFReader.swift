import TenonSDK

/// Reads a PDF with poppler's `pdftotext`, which the host runs in the plugin's sandbox.
struct PDFReader {
    private static let timeLimit: Duration = .seconds(20)

    let bytes: [UInt8]
    /// A file is named to the program, since it may be too large to send.
    let path: String?
    let name: String

    func document() async throws -> Document {
        // Keeping the layout holds a table's rows together, but it would interleave columns of prose.
        var pages = try await pages(keepingLayout: true)
        if pages.contains(where: Self.hasColumnsOfProse) {
            pages = zip(pages, try await self.pages(keepingLayout: false)).map { Self.hasColumnsOfProse($0) ? $1 : $0 }
        }
        let lines = zip(1..., pages).flatMap { (number: Int, page: [[String]]) -> [Document.Line] in
            page.map { Document.Line($0.joined(separator: " | "), page: number) }
        }
        guard !lines.isEmpty else {
            throw ToolFailure("\(name) is a PDF with no text. It is probably a scan, which needs OCR first.")
        }
        let blank = zip(1..., pages).filter(\.1.isEmpty).map { String($0.0) }
        let listed = blank.prefix(10).joined(separator: ", ") + (blank.count > 10 ? " and more" : "")
        return Document(lines: lines, notes: blank.isEmpty ? [] : ["[Pages with no text, perhaps scans: \(listed)]"])
    }

    /// Each page's lines, as the pieces between their wide gaps. One empty line stays between paragraphs.
    private func pages(keepingLayout: Bool) async throws -> [[[String]]] {
        try await convert(options: keepingLayout ? ["-layout"] : []).utf8
            .split(separator: 0x0C, omittingEmptySubsequences: false).dropLast().map { page in
                var lines: [[String]] = []
                for line in page.split(separator: 0x0A, omittingEmptySubsequences: false) {
                    let pieces = Self.pieces(of: Array(line))
                    if !pieces.isEmpty || lines.last?.isEmpty == false { lines.append(pieces) }
                }
                return lines.last?.isEmpty == true ? lines.dropLast() : lines
            }
    }

    private static func pieces(of line: [UInt8]) -> [String] {
        var pieces: [String] = []
        var end = 0
        for word in line.split(separator: 0x20) {
            let text = String(decoding: word, as: UTF8.self)
            if pieces.isEmpty || word.startIndex - end > 2 {
                pieces.append(text)
            } else {
                pieces[pieces.count - 1] += " " + text
            }
            end = word.endIndex
        }
        return pieces
    }

    private static func hasColumnsOfProse(_ page: [[String]]) -> Bool {
        let doubled = page.count { $0.count > 1 && $0.allSatisfy { $0.utf8.count(where: { $0 == 0x20 }) > 3 } }
        return doubled * 3 > page.count { !$0.isEmpty }
    }

    private func convert(options: [String]) async throws -> String {
        let result: PluginHost.ProgramResult
        do {
            result = try await PluginHost.run(
                Document.pdfProgram, options + ["-enc", "UTF-8", path ?? "-", "-"], bytes: path == nil ? bytes : [],
                timeLimit: Self.timeLimit)
        } catch let failure as ToolFailure {
            throw ToolFailure(
                failure.message.contains("not installed")
                    ? "\(name) is a PDF. To read those, install poppler-utils, which has pdftotext."
                    : "The PDF \(name) cannot be read. \(failure.message)")
        }
        guard result.status != 0 else { return result.output }
        throw ToolFailure(
            result.errors.contains("password") || result.status == 3
                ? "\(name) is an encrypted PDF. Save it without a password."
                : "\(name) is a damaged PDF. Export or download it again.")
    }
}

extension Document {
    /// The program that a plugin must declare to read PDF.
    package static let pdfProgram: String = "pdftotext"
}
