import TenonJSON
import TenonSupport
import Testing

@Suite(.timeLimit(.minutes(5))) struct SheetTests {
    /// Runs a query on each file, with one plugin for them all.
    private func answers(to sql: String, on texts: [String]) async throws -> [String] {
        let folder = try await WorkingFolder()
        var answers: [String] = []
        for text in texts {
            try folder.put(text.utf8, at: "a.csv")
            answers.append(try await folder.query(sql))
        }
        return answers
    }

    private func column(_ cells: [String]) -> String { "x,y\n" + cells.map { "\"\($0)\",k\n" }.joined() }

    @Test func aSheetIsReadAsItWasSaved() async throws {
        let texts = [
            "Item,Net cost\nRope,\"1,200.50\"\nOar,3\n", "\u{FEFF}Item;Net cost\r\n\r\nRope;1.200,50 €\r\nOar;3\r\n",
            "Stores for May\n\nItem\tNet cost\nRope\t$1200.5\nOar\t3", "Item|Net cost\rRope|1'200.5\rOar|3\r",
            "Item, Net cost\n\"Rope,\n\"\"long\"\"\", 1200.5\n\"5\" oar, 3",
            "sep=;\nItem;\"Net\ncost\"\nRope;1 200,5 kr\nOar;3 kr",
            "Account:,00000000\nPeriod:,January\n\nDate,Text,Net cost\n2026-01-02,Rent,(500)\n2026-01-03,Pay,1703.5\n",
            "Account,Main\nFrom,2026-01-01\n\nItem,Net cost\nRope,USD 1207.5\nOar,USD 4-\n",
            "Stores,,\n,,\nItem,Net cost,\nRope,１２０７.５,\nOar,−4,\n",
            "```csv\nItem,Net cost\n---,---\nRope,1.2005e+3\nOar,3\n```\n",
            "Item,Shelf,Net cost\n,,EUR\nRope,a,1200.5\nOar,b,3\n",
            "Details,,Values\nItem,Shelf,Net cost\nRope,a,1200.5\nOar,b,3\n",
            ",Item,Net cost\n0,Rope,1200.5\n1,Oar,3\n",
        ]
        for (text, answer) in zip(
            texts, try await answers(to: #"SELECT count(*), sum("Net cost") FROM csv"#, on: texts))
        {
            #expect(answer.split(separator: "\n").dropFirst().first == "2 | 1203.5", "\(text) gave \(answer)")
        }
    }

    @Test func aMarkThatHasTwoReadingsIsNamed() async throws {
        let texts = [
            "x;y\n1,659;a\n1,729;b", "x,y\n\"1,659\",a\n12,b", "x;y\n1.300;46,50\n12;7,10", "x,y\n1.300,46.5\n12,7",
            "x;y\n1,659;a\n2.5;b",
        ]
        #expect(
            try await answers(to: "SELECT sum(x) AS n FROM csv", on: texts) == [
                "n\n3.388\n[Under x, the comma in 1,659 was read as a decimal mark.]",
                "n\n1671\n[Under x, the comma in 1,659 was read as a separator of thousands.]",
                "n\n1312\n[Under x, the point in 1.300 was read as a separator of thousands.]", "n\n13.3",
                "n\n1661.5\n[Under x, the comma in 1,659 was read as a separator of thousands.]",
            ])
    }

    @Test func codesStayAsTheyAreWritten() async throws {
        let codes = [
            ["4471", "15E2621", "12E3"], ["70001234567890123451", "70001234567890123452"], ["02134", "90210"],
            ["1.9", "1.10"],
            ["+4412345678", "+4412345679"], ["5a", "6a"], ["$5", "€5"], ["5%", "0.05"],
            ["INV 12", "INV 13"],
        ]
        let answers = try await answers(to: "SELECT DISTINCT x FROM csv", on: codes.map(column))
        #expect(answers == codes.map { (["x"] + $0).joined(separator: "\n") })
    }

    @Test func valuesThatOnlyLookTheSameStayApartAndArePointedOut() async throws {
        let pairs = [["ab", "AB"], ["caf\u{E9}", "cafe\u{301}"], ["Oban", "Oban."], ["ab", "ａｂ"]]
        let answers = try await answers(to: "SELECT count(DISTINCT x) AS n FROM csv", on: pairs.map(column))
        #expect(answers == pairs.map { "n\n2\n[x has both '\($0[0])' and '\($0[1])', which count as different.]" })
    }

    @Test func arithmeticOnTextShowsTheCellAndACallThatWorks() async throws {
        let folder = try await WorkingFolder(["a.csv": column(["1,200.5", "n/a", "9", "30"])])
        let queries = [
            "sum(x) FROM csv", "avg(DISTINCT x) FROM csv", "x * 2 FROM csv", "1 - (x) FROM csv",
            "CAST(x AS REAL) FROM csv",
            "y FROM csv WHERE x > 20", "y FROM csv WHERE 20 < x", "y FROM csv WHERE x NOT BETWEEN 1 AND 5",
            "sum(x) OVER (ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM csv", "sum(z) FROM (SELECT x AS z FROM csv)",
            "sum(CASE WHEN y = 'k' THEN x END) FROM csv",
        ]
        for sql in queries {
            let answer = try await folder.query("SELECT \(sql)")
            #expect(
                answer.hasPrefix("Error: x is text, not numbers: line 3 has 'n/a'.") && answer.contains("number(x)"),
                "\(sql): \(answer)")
        }
        #expect(try await folder.query("SELECT sum(number(x)) AS n FROM csv") == "n\n1239.5")
        #expect(
            try await folder.query("SELECT sum(x) AS n, -1, count(*) * 2 FROM csv WHERE length(x) < 3").hasSuffix(
                "\n39 | -1 | 4"))
        #expect(try await folder.query("SELECT sum(y = 'k') AS n FROM csv") == "n\n4")
        #expect(
            try await folder.query("SELECT x FROM csv ORDER BY x DESC").hasPrefix("x\n1,200.5\n30\n9\nn/a\n[x is text"))
    }

    @Test func textIsNotComparedWithAColumnOrAListOfNumbers() async throws {
        let folder = try await WorkingFolder(["a.csv": "cost,budget,size\n900,1000,9.5\nTBD,50,100.10\n30,4,20\n"])
        for condition in ["cost > budget", "csv.budget <= cost", "cost < csv.budget", "size IN (9.5, 100.1)"] {
            #expect(try await folder.query("SELECT * FROM csv WHERE \(condition)").contains("is text, not numbers"))
        }
    }

    @Test func yearsAsHeadingsAndUnevenTimesArePointedOut() async throws {
        let texts = ["Oban,2000\nWick,1500\nMull,300\n", "port,t\nOban,9:30\nWick,14:00\n"]
        let answers = try await answers(to: "SELECT * FROM csv", on: texts)
        #expect(answers[0].contains("read as the headings, and not as data: Oban | 2000"))
        #expect(answers[1].contains("substr('0' || t, -5)"))
    }

    @Test func aFileOfAnotherFormatIsNoTable() async throws {
        let folder = try await WorkingFolder(["a.json": "[1,\n2]", "a.md": "Oban, Wick\nMull, Skye"])
        for name in ["a.json", "a.md"] {
            #expect(try await folder.query("SELECT * FROM csv", on: name).contains("is not a table"))
        }
    }

    @Test func aPointAmongDecimalCommasIsNotTakenForADecimalOne() async throws {
        let folder = try await WorkingFolder(["a.csv": column(["1.200", "n/a", "9,5"])])
        #expect(try await folder.query("SELECT sum(x) FROM csv WHERE rowid = 1").contains("write number(x, ',')"))
        #expect(try await folder.query("SELECT sum(number(x, ',')) AS n FROM csv") == "n\n1209.5")
    }

    @Test func datesAreRewrittenOnlyIfTheyHaveOneReading() async throws {
        let certain = [
            ["31 Jan 2026", "3 Feb 2026"], ["January 31st, 2026", "February 3rd, 2026"], ["31.01.2026", "03.02.2026"],
            ["1/31/2026", "2/3/2026"], ["2026/1/31", "2026/2/3"], ["1/31/2026 11:05 PM", "2/3/2026 9:00 AM"],
        ]
        for answer in try await answers(to: "SELECT date(max(x)) AS d FROM csv", on: certain.map(column)) {
            #expect(answer == "d\n2026-02-03\n[Here the dates under x are written as YYYY-MM-DD.]")
        }
        let doubtful = [
            ["01/02/2026", "03/01/2026"], ["1 février 2026", "3 janvier 2026"], ["1-Feb-26", "3-Jan-26"],
            ["31/01/2026", "01/31/2026"], ["30/01/2026", "30/02/2026"],
        ]
        for (cells, answer) in zip(doubtful, try await answers(to: "SELECT x FROM csv", on: doubtful.map(column))) {
            #expect(answer.hasPrefix("x\n\(cells[0])\n\(cells[1])\n[The dates under x are text"), "\(answer)")
        }
        let folder = try await WorkingFolder(["a.csv": column(doubtful[0]), "b.csv": column(["2026-01-31"])])
        #expect(try await folder.query("SELECT max(iso_date(x, 'dmy')) AS d FROM csv").hasPrefix("d\n2026-02-01"))
        #expect(try await folder.query("SELECT x - 1 FROM b").contains("is a date"))
        #expect(
            try await folder.query("SELECT x FROM b WHERE strftime('%Y', x) = 2026").contains("uses the text '2026'"))
    }

    @Test func noRowIsDroppedAndATotalIsPointedOut() async throws {
        let texts = [
            "k,x\nWinter,10\nSpring,20\nSummer,30\n", "k,x,y\nAcme,3,0\nBrill,4,0\nTotalmarine,90,0\n",
            "k,x\nTotal,7\na,3\nb,4\n", "k,x\na,3\nb,4\n,7\n",
        ]
        let answers = try await answers(to: "SELECT sum(x) AS n FROM csv", on: texts)
        #expect(answers[..<2] == ["n\n60", "n\n97"])
        #expect(
            answers[2].hasPrefix("n\n14\n[The row 'Total | 7'")
                && answers[2].hasSuffix("rowid != 1. The result is then 7]"))
        #expect(answers[3].hasSuffix("rowid != 3. The result is then 7]"))
        #expect(try await self.answers(to: "SELECT sum(x) AS n FROM csv WHERE rowid != 1", on: [texts[2]]) == ["n\n7"])
    }

    @Test func aSparseRowIsDataAndARemarkIsPointedOut() async throws {
        let texts = ["a,b,c\nAnn,1,2\nCy,,\n", "a,b\nAnn,1\nSource: the port\n", "a,b\nAnn,Oban\n\nBob,Wick\nCy,12\n"]
        let answers = try await answers(to: "SELECT count(a) AS n FROM csv", on: texts)
        #expect(
            answers[0] == "n\n2" && answers[1].hasSuffix("rowid != 2. The result is then 1]") && answers[2] == "n\n3")
    }

    @Test func everySheetOfTheFolderIsATableOfItsOwnName() async throws {
        let folder = try await WorkingFolder([
            "a.csv": "id,who,note\n1,2,from a\n2,2,from table\n", "old/Client list.csv": "id,name\n1,Ada\n2,Ben\n",
            "2025/fees.csv": "x\n1\n", "2026/fees.csv": "x\n2\n", "notes.txt": "Door code\n4417\n",
        ])
        #expect(
            try await folder.query("SELECT name FROM a JOIN client_list c ON c.id = who WHERE note = 'from a'")
                == "name\nBen")
        #expect(try await folder.query(#"SELECT count(*) AS n FROM "Client list.csv", csv"#) == "n\n4")
        #expect(try await folder.query("SELECT x FROM fees").hasSuffix(#"Write "2025/fees.csv" or "2026/fees.csv"."#))
        #expect(try await folder.query(#"SELECT x FROM "2026/fees.csv""#) == "x\n2")
        let unknown = try await folder.query("SELECT * FROM orders")
        #expect(
            unknown.hasPrefix("Error: SQLite says: no such table: orders.") && unknown.contains("a, "), "\(unknown)")
        #expect(try await folder.query(#"SELECT sum("whom") FROM csv"#).contains("no such column: whom"))
        #expect(try await folder.query("SELECT * FROM csv", on: "notes.txt").contains("is not a table"))
        #expect(try await folder.query("DELETE FROM csv").contains("read-only"))
    }

    @Test func aFileThatCannotBeATableSaysWhere() async throws {
        let answers = try await answers(
            to: "SELECT * FROM csv", on: ["a,b\n1,2\n3,4,5\n6,7\n8,9\n", "a,b\n1,\"2\n", "\n"])
        #expect(answers[0].contains("line 3 has more cells") && answers[1].contains("line 2 of a.csv is never closed"))
        #expect(answers[2] == "Error: a.csv is empty.")
        let folder = try await WorkingFolder()
        try folder.put("port;fee\nTroms".utf8 + [0xF8] + ";12\n".utf8, at: "a.csv")
        #expect(try await folder.query("SELECT port FROM csv").contains("its encoding, such as windows-1252"))
        let arguments: JSON = ["path": "a.csv", "sql": "SELECT port FROM csv", "encoding": "windows-1252"]
        #expect(try await folder.call("query_csv", arguments) == "port\nTromsø")
    }

    @Test func aLongTableIsShownAsItsCard() async throws {
        let rows = (1...100).map { "\($0),\($0 % 2 == 0 ? "Oban" : "Wick"),$\($0).50,2026-01-\(10 + $0 % 20)\n" }
        let folder = try await WorkingFolder(["Harbour fees.csv": "id,port,Unit Price,day\n" + rows.joined()])
        #expect(
            try await folder.read("Harbour fees.csv") == """
                Table harbour_fees, 100 rows:
                - id INTEGER: 1 to 100
                - port TEXT: 'Wick', 'Oban'
                - "Unit Price" REAL in $: 1.5 to 100.5
                - day TEXT: '2026-01-10' to '2026-01-29'
                First rows:
                1 | Wick | 1.5 | 2026-01-11
                2 | Oban | 2.5 | 2026-01-12
                3 | Wick | 3.5 | 2026-01-13
                [Use query_csv to look up, count or add up rows.]
                """)
        #expect(
            try await folder.call("read_file", ["path": "Harbour fees.csv", "line": 101])
                == "100,Oban,$100.50,2026-01-10")
    }

    @Test(arguments: [("0", "2026-01-31 12:00:00"), ("1", "2030-02-01 12:00:00")])
    func aWorkbookGivesItsStoredValues(startsIn1904: String, day: String) async throws {
        let folder = try await WorkingFolder()
        func words(_ words: String...) -> String {
            words.map { #"<c t="inlineStr"><is><t>\#($0)</t></is></c>"# }.joined()
        }
        let fees = """
            <row r="2">\(words("port", "day", "zip", "fee"))</row>
            <row r="3"><c t="s"><v>0</v></c><c s="1"><v>46053.5</v></c><c s="2"><v>2134</v></c><c><f>A1</f><v>1.6589999999999999</v></c></row>
            <row r="4">\(words("Wick"))<c r="D4"><v>2</v></c></row>
            """
        try await folder.zip(
            [
                "xl/workbook.xml": """
                <workbook><workbookPr date1904="\(startsIn1904)"/><sheet name="Fees" id="r0"/><sheet name="Due 2" id="r1"/></workbook>
                """,
                "xl/_rels/workbook.xml.rels": relationships([
                    ("worksheet", "a.xml"), ("worksheet", "/xl/b.xml"), ("sharedStrings", "s.xml"), ("styles", "f.xml"),
                ]),
                "xl/s.xml": "<sst><si><r><t>Ob</t></r><r><t>an</t></r><rPh><t>x</t></rPh></si></sst>",
                "xl/f.xml": """
                <styles><numFmt numFmtId="164" formatCode="00000"/><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styles>
                """,
                "xl/a.xml": "<sheet>\(fees)</sheet>",
                "xl/b.xml":
                    "<sheet><row>\(words("port", "due"))</row><row>\(words("Wick"))<c><f>1+1</f><v/></c></row></sheet>",
            ], to: "a.xlsx")
        #expect(
            try await folder.query("SELECT * FROM csv", on: "a.xlsx") == """
                port | day | zip | fee
                Oban | \(day) | 02134 | 1.659
                Wick | NULL | NULL | 2.0
                [csv is the sheet Fees. The other sheets are the tables due_2.]
                """)
        #expect(
            try await folder.query("SELECT fee FROM fees JOIN due_2 USING (port)", on: "a.xlsx").hasPrefix(
                "fee\n2.0\n[Some formulas"))
        #expect(try await folder.query("SELECT sum(due) FROM due_2", on: "a.xlsx").contains("row 2 has '=1+1'"))
        #expect(try await folder.read("a.xlsx").hasPrefix("# Fees\nport | day | zip | fee\nOban | "))
    }

    @Test func aWorkbooksFormatsKeepTheirUnits() async throws {
        let cells = [
            ("[$€-407]0.00", "5", "€5"), ("&quot;£&quot;0", "-7.5", "£-7.5"), ("[$-407]0", "3", "3"),
            ("0.0%", "0.155", "0.155"), ("mm:ss.00", "0.000710300925925926", "00:01:01.370"),
            ("[m]", "0.0625", "01:30:00"),
        ]
        let formats = cells.indices.map { #"<numFmt numFmtId="\#(164 + $0)" formatCode="\#(cells[$0].0)"/>"# }.joined()
        let styles = cells.indices.map { #"<xf numFmtId="\#(164 + $0)"/>"# }.joined()
        let row = cells.indices.map { #"<c s="\#($0)"><v>\#(cells[$0].1)</v></c>"# }.joined()
        let folder = try await WorkingFolder()
        try await folder.zip(
            [
                "xl/workbook.xml": #"<workbook><sheet name="A" id="r0"/></workbook>"#,
                "xl/_rels/workbook.xml.rels": relationships([("worksheet", "a.xml"), ("styles", "f.xml")]),
                "xl/f.xml": "<styles>\(formats)<cellXfs>\(styles)</cellXfs></styles>",
                "xl/a.xml": "<sheet><row>\(row)</row></sheet>",
            ], to: "a.xlsx")
        let note = "[Percentages are stored as fractions, so 15% is 0.15.]"
        #expect(try await folder.read("a.xlsx") == "# A\n\(cells.map(\.2).joined(separator: " | "))\n\(note)")
    }

    @Test func anyTextGivesATableOrAnError() async throws {
        var random = SeededGenerator(seed: 24)
        let pieces = [
            ",", ",", ";", "\n", "\n", "\r\n", "\"", " ", "1", "23", "000", ".", "-", "/", "e", "$", "(", ")", "é",
            "Total", ":", "2026-01-31",
        ]
        let texts = (0..<150).map { _ in
            (0..<Int.random(in: 0...40, using: &random)).compactMap { _ in pieces.randomElement(using: &random) }
                .joined()
        }
        for (text, answer) in zip(texts, try await answers(to: "SELECT * FROM csv ORDER BY 1", on: texts)) {
            #expect(!answer.hasPrefix("Error") || answer.contains("a.csv"), "\(text.debugDescription) gave \(answer)")
        }
    }
}
