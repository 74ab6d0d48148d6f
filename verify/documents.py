"""Has office programs write documents and workbooks, and checks what the files plugin reads in them."""

import datetime
import json
import os
import subprocess
import sys
import tempfile

import docx
import openpyxl
from openpyxl.utils.datetime import CALENDAR_MAC_1904

TEXTS = ["Harbour fees", "A mooring in Tromsø costs €480 a year.", "Bring a rope", "Oban | 12", "Pay by May."]
MARKUP = ["# Harbour fees", "- Bring a rope", "10^6 litres", "~~80~~60", "Harbour office"]
QUERIES = {
    "SELECT day, left_at, zip, fee FROM fees WHERE nights = 3": "2026-01-31 | 2026-02-03 14:30:00 | 02134 | 1.659",
    "SELECT sum(fee), min(day), max(share) FROM fees": "1202.159 | 2025-12-01 | 0.5",
    "SELECT master FROM fees JOIN harbour_masters USING (port) WHERE fee > 1000": "Ben",
}


def write_document() -> None:
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "Harbour office"
    document.add_heading(TEXTS[0])
    document.add_paragraph(TEXTS[1])
    document.add_paragraph(TEXTS[2], style="List Bullet")
    figures = document.add_paragraph("It holds 10")
    figures.add_run("6").font.superscript = True
    figures.add_run(" litres. Now ")
    figures.add_run("80").font.strike = True
    figures.add_run("60")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Oban", "12"], strict=True):
        cell.text = text
    document.add_page_break()
    document.add_paragraph(TEXTS[4])
    document.save("letter.docx")


def write_workbook(path: str, starts_in_1904: bool) -> None:
    book = openpyxl.Workbook()
    if starts_in_1904:
        book.epoch = CALENDAR_MAC_1904
    fees = book.active
    fees.title = "Fees"
    fees.append(["Fees of the year"])
    fees.append([])
    fees.append(["port", "day", "left_at", "zip", "fee", "nights", "share", "due"])
    left = datetime.datetime.fromisoformat("2026-02-03 14:30")
    fees.append(["Oban", datetime.date(2026, 1, 31), left, 2134, 1.659, 3, 0.25, "=E4*F4"])
    fees.append(["Wick", datetime.date(2025, 12, 1), None, 90210, 1200.5, 2, 0.5, "=E5*F5"])
    for column, code in {"B": "d mmm yyyy", "D": "00000", "E": '#,##0.000 "days"', "G": "0%"}.items():
        for row in 4, 5:
            fees[f"{column}{row}"].number_format = code
    masters = book.create_sheet("Harbour masters")
    for row in ["port", "master"], ["Oban", "Ada"], ["Wick", "Ben"]:
        masters.append(row)
    book.save(path)


def convert(path: str, kind: str, folder: str = "office") -> None:
    profile = f"-env:UserInstallation=file://{os.getcwd()}/.profile"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True)


def expect(parts: list[str], tool: str, **arguments: str) -> bool:
    command = [os.environ["TENON"], "call", "files", tool, json.dumps(arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    missing = [part for part in parts if part not in done.stdout + done.stderr]
    print("FAILED" if missing else "ok    ", *arguments.values())
    if missing:
        print(f"It lacks {missing}:\n{done.stdout}{done.stderr}")
    return not missing


def main() -> bool:
    write_document()
    write_workbook("fees.xlsx", starts_in_1904=False)
    write_workbook("mac.xlsx", starts_in_1904=True)
    for kind in "docx:MS Word 2007 XML", "odt", "html", "pdf":
        convert("letter.docx", kind)
    lock = {
        "EncryptFile": {"type": "boolean", "value": "true"},
        "DocumentOpenPassword": {"type": "string", "value": "a"},
    }
    convert("letter.docx", f"pdf:writer_pdf_Export:{json.dumps(lock)}", folder="locked")
    convert("fees.xlsx", "xlsx:Calc MS Excel 2007 XML")
    convert("fees.xlsx", "csv")

    documents = ["letter.docx", "office/letter.docx", "office/letter.odt", "office/letter.html"]
    results = [expect(TEXTS + MARKUP, "read_file", path=path) for path in documents]
    results.append(expect([*TEXTS, "[Page 2]\nPay by May."], "read_file", path="office/letter.pdf"))
    results.append(expect(["encrypted"], "read_file", path="locked/letter.pdf"))
    for path in "fees.xlsx", "mac.xlsx", "office/fees.xlsx":
        results += [expect([f"\n{row}\n"], "query_csv", path=path, sql=sql) for sql, row in QUERIES.items()]
    for path, part in (
        ("office/fees.xlsx", "\n2405.977\n"),
        ("office/fees.csv", "\n2405.977\n"),
        ("fees.xlsx", "=E4*F4"),
    ):
        results.append(expect([part], "query_csv", path=path, sql="SELECT sum(due) FROM csv"))
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(0 if main() else 1)
