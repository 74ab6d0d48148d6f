"""Writes text as the kind of file that its name says.

.pdf   Lines are wrapped, and a line of `---` starts a page.
.docx  A line is a paragraph, a heading if it starts with `# `, or a table's row if it starts with `|`.
.xlsx  `# NAME` starts a sheet, and CSV follows. Numbers and dates become cells of those types.
"""

import csv
import io
import re
import textwrap
import zipfile
from datetime import date
from itertools import groupby
from pathlib import PurePath
from xml.sax.saxutils import escape, quoteattr

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
WORD = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
EXCEL = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
EXCEL_EPOCH = date(1899, 12, 30)
# The second format of cells is a date's.
EXCEL_STYLES = (
    f'<styleSheet {EXCEL}><fonts count="1"><font/></fonts><fills count="1"><fill><patternFill/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="14" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
WORD_STYLES = (
    f'<w:styles {WORD}><w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/>'
    '<w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:b/></w:rPr></w:style></w:styles>'
)

# A file in an Office package: its name, its kind and its XML.
Part = tuple[str, str, str]


def encode(path: str, text: str) -> bytes:
    return {".pdf": _pdf, ".docx": _docx, ".xlsx": _xlsx}.get(PurePath(path).suffix, str.encode)(text)


def _pdf(text: str) -> bytes:
    pages = text.split("\n---\n")
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        lines = [part for line in page.splitlines() for part in textwrap.wrap(line, 90) or [""]]
        shown = " ".join("(" + re.sub(r"[\\()]", r"\\\g<0>", line) + ") '" for line in lines)
        stream = f"BT /F1 11 Tf 14 TL 56 800 Td {shown} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Resources << /Font << /F1 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode("cp1252")


def _docx(text: str) -> bytes:
    def paragraph(line: str) -> str:
        style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' if line.startswith("# ") else ""
        return f"<w:p>{style}<w:r><w:t>{escape(line.removeprefix('# ').strip())}</w:t></w:r></w:p>"

    def table(lines: list[str]) -> str:
        rows = ["".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in line.strip("|").split("|")) for line in lines]
        grid = "<w:gridCol/>" * rows[0].count("<w:tc>")
        return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid><w:tr>{'</w:tr><w:tr>'.join(rows)}</w:tr></w:tbl>"

    blocks = groupby(filter(None, text.splitlines()), key=lambda line: line.startswith("|"))
    body = "".join(table(list(lines)) if is_table else "".join(map(paragraph, lines)) for is_table, lines in blocks)
    document = ("document.xml", "document.main", f"<w:document {WORD}><w:body>{body}</w:body></w:document>")
    return _package("word", "wordprocessingml", document, [("styles.xml", "styles", WORD_STYLES)])


def _xlsx(text: str) -> bytes:
    strings: dict[str, int] = {}

    def cell(place: str, value: str) -> str:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            return f'<c r="{place}" s="1"><v>{(date.fromisoformat(value) - EXCEL_EPOCH).days}</v></c>'
        if re.fullmatch(r"-?\d+(\.\d+)?", value):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>' if value else ""

    def row(number: int, values: list[str]) -> str:
        cells = "".join(cell(f"{chr(ord('A') + column)}{number}", value) for column, value in enumerate(values))
        return f'<row r="{number}">{cells}</row>'

    parts, sheets = [], ""
    for number, sheet in enumerate(re.split(r"^# ", text, flags=re.MULTILINE)[1:], 1):
        name, *lines = sheet.strip().splitlines()
        rows = "".join(row(*numbered) for numbered in enumerate(csv.reader(lines), 1))
        xml = f"<worksheet {EXCEL}><sheetData>{rows}</sheetData></worksheet>"
        parts.append((f"worksheets/sheet{number}.xml", "worksheet", xml))
        sheets += f'<sheet name={quoteattr(name)} sheetId="{number}" r:id="rId{number}"/>'
    items = "".join(f"<si><t>{escape(string)}</t></si>" for string in strings)
    parts += [
        ("sharedStrings.xml", "sharedStrings", f"<sst {EXCEL}>{items}</sst>"),
        ("styles.xml", "styles", EXCEL_STYLES),
    ]
    workbook = f'<workbook {EXCEL} xmlns:r="{RELATIONSHIPS}"><sheets>{sheets}</sheets></workbook>'
    return _package("xl", "spreadsheetml", ("workbook.xml", "sheet.main", workbook), parts)


def _package(folder: str, family: str, main: Part, parts: list[Part]) -> bytes:
    def relationships(targets: list[Part]) -> str:
        links = "".join(
            f'<Relationship Id="rId{number}" Type="{RELATIONSHIPS}/{kind}" Target="{name}"/>'
            for number, (name, kind, _) in enumerate(targets, 1)
        )
        return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'

    media = "application/vnd.openxmlformats"
    types = f'<Default Extension="rels" ContentType="{media}-package.relationships+xml"/>' + "".join(
        f'<Override PartName="/{folder}/{name}" ContentType="{media}-officedocument.{family}.{kind}+xml"/>'
        for name, kind, _ in [main, *parts]
    )
    files = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>',
        "_rels/.rels": relationships([(f"{folder}/{main[0]}", "officeDocument", "")]),
        f"{folder}/_rels/{main[0]}.rels": relationships(parts),
        **{f"{folder}/{name}": xml for name, _, xml in [main, *parts]},
    }
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:
        for name, xml in files.items():
            # An entry made this way has a fixed time.
            package.writestr(
                zipfile.ZipInfo(name), f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}', zipfile.ZIP_DEFLATED
            )
    return archive.getvalue()
