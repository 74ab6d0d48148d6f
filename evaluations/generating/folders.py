"""Expands a source into the files of a folder, the same on every machine.

In a source, `=== PATH` starts a file, `=== PATH * 12` twelve of them, and `=== @NAME` a list with an entry a line.
The lists in lists.txt serve all sources. Paths, files and entries may hold:

    <<NAME>>                     An entry of that list. None recurs in a file until all have been drawn
    <<NAME=>>                    The entry that was last drawn from that list, as for the file's path
    <<red|green>>                One of these
    <<5..40>>, <<1.00..9.99>>    A number in that range. Dates work too
    <<101+1>>, <<2026-01-05+7>>  A series, which steps with each file or row. A date may be followed by ` %B %Y`
    <<*300>>                     At the start of a line: 300 such rows. `\\n` breaks a row into lines

The extension says how a file is written: see documents.py.
"""

import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from .documents import encode

SECTION = re.compile(r"^=== (.+?)(?: \* (\d+))?\n", re.MULTILINE)
FIELD = re.compile(r"<<(.+?)>>")
ROWS = re.compile(r"<<\*(\d+)>>(.*)")
RANGE = re.compile(r"([\d.-]+?)\.\.([\d.-]+)")
SERIES = re.compile(r"([\d.-]+)\+([\d.]+)(?: (%.+))?")
DATE = re.compile(r"\d{4}-\d\d-\d\d")


def generate(source: Path) -> dict[str, bytes]:
    sections = [*_sections(Path(__file__).with_name("lists.txt")), *_sections(source)]
    lists = {name[1:]: body.splitlines() for name, _, body in sections if name.startswith("@")}
    files = {}
    for name, count, body in sections:
        for index in range(0 if name.startswith("@") else count):
            writer = _Writer(lists, seed=f"{name} {index}")
            path = writer.fill(name, index)
            if path in files:
                raise ValueError(f"{source} makes {path} twice.")
            files[path] = encode(path, writer.text(body, index))
    return files


def _sections(source: Path) -> Iterator[tuple[str, int, str]]:
    _, *parts = SECTION.split(source.read_text("utf-8"))
    for name, count, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield name, int(count or 1), body.rstrip("\n")


class _Writer:
    """Writes one file. Its seed is its own, so a change to one section leaves the others as they were."""

    def __init__(self, lists: dict[str, list[str]], seed: str) -> None:
        self.lists = lists
        self.random = random.Random(seed)
        self.undrawn: dict[str, list[str]] = {}
        self.latest: dict[str, str] = {}

    def text(self, body: str, index: int) -> str:
        lines = []
        for line in body.split("\n"):
            if rows := ROWS.fullmatch(line):
                lines += [self.fill(rows[2].replace("\\n", "\n"), row) for row in range(int(rows[1]))]
            else:
                lines.append(self.fill(line, index))
        return "\n".join(lines) + "\n"

    def fill(self, template: str, index: int) -> str:
        return FIELD.sub(lambda field: self._value(field[1], index), template)

    def _value(self, field: str, index: int) -> str:
        if "|" in field:
            choices = field.split("|")
            return choices[self._below(len(choices))]
        if match := RANGE.fullmatch(field):
            return self._between(match[1], match[2])
        if match := SERIES.fullmatch(field):
            if DATE.fullmatch(match[1]):
                return format(date.fromisoformat(match[1]) + timedelta(int(float(match[2]) * index)), match[3] or "")
            return str(Decimal(match[1]) + Decimal(match[2]) * index).zfill(len(match[1]))
        if not field.endswith("="):
            undrawn = self.undrawn[field] = self.undrawn.get(field) or list(self.lists[field])
            self.latest[field] = self.fill(undrawn.pop(self._below(len(undrawn))), index)
        return self.latest[field.removesuffix("=")]

    def _between(self, low: str, high: str) -> str:
        if DATE.fullmatch(low):
            first, last = date.fromisoformat(low), date.fromisoformat(high)
            return str(first + timedelta(self._below((last - first).days + 1)))
        step = Decimal(1).scaleb(Decimal(low).as_tuple().exponent)
        return str(Decimal(low) + step * self._below(int((Decimal(high) - Decimal(low)) / step) + 1))

    def _below(self, count: int) -> int:
        # Python promises the same sequence in every version only for random().
        return int(self.random.random() * count)
