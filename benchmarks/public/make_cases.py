#!/usr/bin/env python3
"""Makes the public cases that the benchmarks use, from their publishers' files.

usage: make_cases.py SET SOURCE TENON_DATA

  SET     SOURCE
  calls   The folder bfcl_eval/data of the Python package bfcl-eval 2026.3.23
  spider  Spider's folder, with dev.json and database/
  xquad   XQuAD's repository, with xquad.en.json, xquad.de.json and xquad.es.json
  tables  WikiTableQuestions' repository, with data/ and csv/

SET.txt, beside this script, lists the cases that are taken, in order.
"""

import csv
import json
import re
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

Case = dict[str, Any]

SCHEMA_TYPES = {"dict": "object", "float": "number", "tuple": "array"}
LEADS = {"en": "According to my files", "de": "Laut meinen Dateien", "es": "Según mis archivos"}


def calls(ids: list[str], source: Path, _: Path) -> Iterator[Case]:
    def find(folder: Path, id: str) -> Case:
        lines = (folder / f"BFCL_v4_{id.rpartition('_')[0]}.json").read_text("utf-8").split("\n")
        return next(case for case in map(json.loads, filter(None, lines)) if case["id"] == id)

    for id in ids:
        case, category = find(source, id), id.rpartition("_")[0].removesuffix("_python")
        labels = [] if category == "irrelevance" else find(source / "possible_answer", id)["ground_truth"]
        yield {
            "id": id,
            "category": category,
            "prompt": case["question"][0][-1]["content"],
            "tools": [tool | {"parameters": json_schema(tool["parameters"])} for tool in case["function"]],
            "expected": [{"name": name, "arguments": values} for call in labels for name, values in call.items()],
        }


def json_schema(schema: Case) -> Case:
    """The leaderboard's schema with JSON Schema's names for types, and without keywords of its own."""
    result = {key: value for key, value in schema.items() if key != "optional" and (key, value) != ("type", "any")}
    if "type" in result:
        result["type"] = SCHEMA_TYPES.get(result["type"], result["type"])
    if "items" in result:
        result["items"] = json_schema(result["items"])
    if "properties" in result:
        result["properties"] = {name: json_schema(part) for name, part in result["properties"].items()}
    return result


def spider(ids: list[str], source: Path, folder: Path) -> Iterator[Case]:
    """The labels are the values that the authors' query gives."""
    cases = json.loads((source / "dev.json").read_text("utf-8"))
    folder.mkdir(parents=True, exist_ok=True)
    for id in ids:
        case = cases[int(id.removeprefix("spider_"))]
        name = f"{case['db_id']}.sqlite"
        shutil.copyfile(source / "database" / case["db_id"] / name, folder / name)
        with closing(sqlite3.connect(folder / name)) as database:
            values = dict.fromkeys(str(value) for row in database.execute(case["query"]) for value in row)
        yield {"id": id, "source": name, "prompt": case["question"], "answer": list(values)}


def xquad(ids: list[str], source: Path, folder: Path) -> Iterator[Case]:
    """The articles and labels are the English ones. An id may be followed by the language to ask in."""
    articles = {code: json.loads((source / f"xquad.{code}.json").read_text("utf-8"))["data"] for code in LEADS}
    questions = {
        (code, f"xquad_{question['id']}"): question
        for code in LEADS
        for article in articles[code]
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
    }
    (folder / "articles").mkdir(parents=True, exist_ok=True)
    for article in articles["en"]:
        name = re.sub(r"\W+", "-", article["title"].lower()).strip("-")
        text = "\n\n".join(paragraph["context"] for paragraph in article["paragraphs"])
        (folder / f"articles/{name}.txt").write_text(text + "\n", "utf-8")
    for id, _, language in (line.partition(" ") for line in ids):
        yield {
            "id": id,
            "source": "articles",
            "prompt": f"{LEADS[language or 'en']}: {questions[language or 'en', id]['question']}",
            "answer": [questions["en", id]["answers"][0]["text"]],
        }


def tables(ids: list[str], source: Path, folder: Path) -> Iterator[Case]:
    def unescaped(text: str) -> str:
        return re.sub(r"\\(.)", lambda match: {"n": "\n", "p": "|"}.get(match[1], match[1]), text)

    lines = (source / "data/pristine-unseen-tables.tsv").read_text("utf-8").split("\n")
    cases = {f"wtq_{id}": rest for id, *rest in (line.split("\t") for line in lines)}
    for id in ids:
        question, table, labels = cases[id]
        name = "-".join(["table", *re.findall(r"\d+", table)])
        (folder / name).mkdir(parents=True, exist_ok=True)
        with (source / table).open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file, escapechar="\\", doublequote=False))
        with (folder / name / "table.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        answer = list(map(unescaped, labels.split("|")))
        yield {"id": id, "source": name, "prompt": f"In table.csv: {unescaped(question)}", "answer": answer}


SETS: dict[str, Callable[[list[str], Path, Path], Iterator[Case]]] = {
    make.__name__: make for make in (calls, spider, xquad, tables)
}


def main(name: str, source: str, data: str) -> None:
    ids = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    folder = Path(data, "data" if name == "calls" else "data/questions")
    lines = [json.dumps(case) + "\n" for case in SETS[name](ids, Path(source), folder / name)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in SETS:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"{error}\n\n{__doc__}")
