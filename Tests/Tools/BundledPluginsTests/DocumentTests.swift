import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TestSupport
import Testing

/// verify/documents.sh does the like with files that office programs wrote.
@Suite(.timeLimit(.minutes(5))) struct DocumentTests {
    @Test func aPDFIsReadByPageAndKeepsItsRows() async throws {
        let bill = [(50, 700, "Mooring"), (400, 700, "480"), (50, 688, "Water"), (400, 688, "12")]
        let folder = try await WorkingFolder(["bill.pdf": pdf([bill, [], [(50, 700, "Pay by May")]])])
        #expect(
            try await folder.read("bill.pdf")
                == "[Page 1]\nMooring | 480\nWater | 12\n[Page 3]\nPay by May\n[Pages with no text, perhaps scans: 2]")
        #expect(try await folder.call("read_file", ["path": "bill.pdf", "line": 2]).hasPrefix("[Page 1]\nWater"))
    }

    @Test func columnsOfProseAreReadOneAfterTheOther() async throws {
        let lines = (0..<12).flatMap { row in
            [
                (50, 700 - 12 * row, "the left column has its own line \(row)"),
                (320, 700 - 12 * row, "and the right one has another \(row)"),
            ]
        }
        let text = try await WorkingFolder(["paper.pdf": pdf([lines])]).read("paper.pdf")
        #expect(text.contains("line 0\nthe left column has its own line 1\n"), "\(text)")
    }

    @Test func aWordDocumentHasItsStructureAndNoDeletedText() async throws {
        let folder = try await WorkingFolder()
        let body = """
            <p><pPr><pStyle val="U1"/></pPr><r><t>Fees</t></r></p>
            <p><r><t>Now 4</t></r><r><t>80</t></r><del><r><delText>500</delText></r></del><r><footnoteReference id="2"/></r></p>
            <p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></p>
            <tbl><tr><tc><p><r><t>Oban</t></r></p></tc><tc><p/></tc><tc><p><r><t>12</t></r></p></tc></tr></tbl>
            """
        try await folder.zip(
            [
                "word/document.xml": "<document><body>\(body)</body></document>",
                "word/_rels/document.xml.rels": relationships([("styles", "styles.xml"), ("footnotes", "notes.xml")]),
                "word/styles.xml": #"<styles><style styleId="U1"><name val="heading 2"/></style></styles>"#,
                "word/notes.xml": #"<notes><footnote id="2"><p><r><t> With tax</t></r></p></footnote></notes>"#,
            ], to: "fees.docx")
        #expect(
            try await folder.read("fees.docx")
                == "## Fees\nNow 480[^2]\n- 10^6\nOban | | 12\n# Footnotes\n[^2]: With tax")
    }

    @Test func anOpenDocumentHasItsStructureAndNoDeletedText() async throws {
        let folder = try await WorkingFolder()
        let content = """
            <content><style name="T"><text-properties text-position="super 58%"/></style>
            <tracked-changes><p>gone</p></tracked-changes><h outline-level="1">Fees</h>
            <list><list-item><p>24<span style-name="T">50</span><note><note-citation>1</note-citation><p>Net</p></note></p></list-item></list>
            <table-row><table-cell><p>Oban</p></table-cell><table-cell><p>1<s c="2"/>2</p></table-cell></table-row></content>
            """
        try await folder.zip(["content.xml": content], to: "fees.odt")
        #expect(try await folder.read("fees.odt") == "# Fees\n- 24^50 [Note: Net ]\nOban | 1  2")
    }

    @Test func htmlIsReadAsAReaderSeesIt() async throws {
        let folder = try await WorkingFolder()
        let pages = [
            ("$24<sup>50</sup>, 10<sup>-6</sup>, 1<sup>st</sup>, CO<sub>2</sub>", "$24^50, 10^-6, 1st, CO2"),
            ("<del>80</del><ins>60</ins> <span>3</span><span>4</span> <b>1</b>5", "~~80~~60 3 4 15"),
            ("<p>a</p><script>x<y</script ><p>b&minus;&frac12;&#146;", "a\nb−½’"),
            ("<pre>if a:\n    b()\n\nc()</pre>", "if a:\n    b()\n\nc()"),
            ("<h2>T</h2><ol start=3><li>a<ul><li><a href=/b>b</a></ul><li>c</ol>", "## T\n3. a\n  - b (/b)\n4. c"),
            ("<table><tr><th colspan=2>a<th>b<tr><td><p>1<td><td>2</table>", "a | | b\n1 | | 2"),
        ]
        for (source, text) in pages {
            try folder.put(source.utf8, at: "a.html")
            #expect(try await folder.read("a.html") == text)
            #expect(try await folder.call("read_file", ["path": "a.html", "source": true]) == source)
        }
    }

    @Test func aBadDocumentIsRefusedByNameAndCause() async throws {
        let lock =
            "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(\(String(repeating: "o", count: 32)))/U(\(String(repeating: "u", count: 32)))>>/ID[(a)(a)]"
        let folder = try await WorkingFolder([
            "scan.pdf": pdf([[]]), "torn.pdf": "%PDF-1.4\n1 0 obj", "locked.pdf": pdf([[(9, 9, "a")]], trailer: lock),
            "plain.docx": "Dear harbour master", "deep.html": String(repeating: "<div>", count: 6_000),
        ])
        try await folder.zip(["word/document.xml": "<a><b></a>"], to: "torn.docx")
        try await folder.zip(["word/document.xml": #"<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>"#], to: "entity.docx")
        try await folder.zip(["META-INF/manifest.xml": "<encryption-data/>", "content.xml": "?"], to: "locked.odt")
        try await folder.zip(["content.xml": "<a/>"], to: "sums.ods")
        try folder.put([0xD0, 0xCF, 0x11, 0xE0, 0], at: "locked.xlsx")
        try folder.put([0xD0, 0xCF, 0x11, 0xE0, 0], at: "old.xls")
        try folder.put(folder.bytes(of: "torn.docx").dropLast(30), at: "cut.docx")
        _ = try await folder.python(
            """
            import zipfile
            with zipfile.ZipFile("vast.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                with archive.open("word/document.xml", "w") as part:
                    for _ in range(257): part.write(bytes(1 << 20))
            """)
        let causes = [
            "scan.pdf": "a scan", "torn.pdf": "damaged PDF", "locked.pdf": "encrypted", "plain.docx": "damaged",
            "deep.html": "limit of 5000", "torn.docx": "damaged", "entity.docx": "damaged", "locked.odt": "encrypted",
            "sums.ods": "as .xlsx", "locked.xlsx": "encrypted", "old.xls": "as .xlsx", "cut.docx": "damaged",
            "vast.docx": "limit of 256 MB",
        ]
        for (path, cause) in causes {
            let message = try await folder.read(path)
            #expect(message.hasPrefix("Error: \(path) ") && message.contains(cause), "\(message)")
        }
    }

    @Test func withoutPopplerOneLineSaysWhatToInstall() async throws {
        let folder = try await WorkingFolder(["a.pdf": pdf([[(9, 9, "a")]])])
        let outcome = try await tenon(
            "call", "files", "read_file", #"{"path": "a.pdf"}"#, in: folder[""], environment: ["PATH": folder[""].path])
        #expect(outcome.errors.contains("a.pdf is a PDF. To read those, install poppler-utils"), "\(outcome.errors)")
    }

    private func fetch(_ body: [UInt8], _ headers: [String: String]) async throws -> String {
        let server = try LoopbackServer { $1.send(headers: headers, body: body) }
        var options = Plugin.Options()
        options.permissions.hosts = ["127.0.0.1:\(server.url.port ?? 0)"]
        let (web, arguments): (Plugin, JSON) = (
            try await Plugin("web", options: options), ["url": .string("\(server.url)/")]
        )
        if let failure = try await web.failure("fetch_page", arguments) { return "Error: \(failure)" }
        return try await web.output("fetch_page", arguments)
    }

    @Test(
        arguments: [
            ([0x35, 0x80, 0xE9], "text/plain; charset=ISO-8859-1", "5€é"),
            (Array("<meta charset=shift_jis>".utf8) + [0x8D, 0x60], "text/html", "港"),
            (Array("<!-- ".utf8) + [0xA9] + " -->Open".utf8, "text/html; charset=utf-8", "Open"),
            (
                [0x61, 0xE9], "text/plain",
                "a\u{FFFD}\n[Each \u{FFFD} stands for a character that could not be decoded.]"
            ),
            (Array(pdf([[(50, 700, "Tides")]]).utf8), "application/octet-stream", "[Page 1]\nTides"),
        ] as [([UInt8], String, String)])
    func aPageIsDecodedAsItIsDeclared(body: [UInt8], type: String, text: String) async throws {
        #expect(try await fetch(body, ["Content-Type": type]) == text)
    }

    @Test func aCompressedPageIsUnpackedUpToTheLimit() async throws {
        let folder = try await WorkingFolder()
        _ = try await folder.python(
            "import gzip\nfor name, count in ('a', 1), ('b', 3000000): open(name, 'wb').write(gzip.compress(b'High water' * count))"
        )
        #expect(try await fetch(folder.bytes(of: "a"), ["Content-Encoding": "gzip"]) == "High water")
        #expect(try await fetch(folder.bytes(of: "b"), ["Content-Encoding": "gzip"]).contains("over the limit of 4 MB"))
    }
}
