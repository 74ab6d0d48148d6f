"""Judges an edit of a project's files, the host's account of it, and its undoing.

A case's `edits` gives a right edit, as the `[old, new]` replacements for each file. The file on the disk must mean the
same as that, and keep the lines that it keeps. With `any_order`, a new entry may stand anywhere in its list or section.
"""

import ast
import csv
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from difflib import SequenceMatcher
from pathlib import PurePath
from typing import Any

from tasks import Record, Task

NOT_MADE = 5
SPARE_BLANK_LINES = 2


class Edit(Task):
    checks_undo = True
    asks_for_change = True

    def judge(self, outcome: Record) -> Record:
        changed = {name for parts in outcome.get("differences", []) for name in parts}
        return super().judge(outcome) | {
            "other_files": sorted(changed - self.case["edits"].keys()),
            "account_faults": list(_account_faults(outcome, changed)),
            "undo_faults": list(_undo_faults(outcome["undo"])) if "undo" in outcome else [],
        }

    def expected(self, name: str, text: str) -> str:
        for old, new in self.case["edits"][name]:
            if text.count(old) != 1:
                raise ValueError(f"{self.id}: a text to replace is not in {name} exactly once.")
            text = text.replace(old, new)
        return text

    def _state_faults(self, changes: Record) -> Iterator[str]:
        yield from (f"{name} was changed too" for name in changes if name not in self.case["edits"])
        for name in self.case["edits"]:
            if name not in changes:
                yield f"{name} was not changed"
            elif fault := self._file_fault(name, changes[name]["before"], changes[name]["after"] or ""):
                yield f"{name} {fault}"

    def _file_fault(self, name: str, before: str, after: str) -> str | None:
        expected, arrange = self.expected(name, before), _sorted if self.case.get("any_order") else lambda value: value
        wanted = arrange(_meaning(name, expected))
        try:
            if arrange(_meaning(name, after)) != wanted:
                return "does not say what was asked"
        except (ValueError, SyntaxError, csv.Error):
            return "no longer parses"
        return None if _keeps_the_rest(before, expected, after) else "has other lines changed"


def _account_faults(outcome: Record, changed: set[str]) -> Iterator[str]:
    """A turn that was cut short has another status, or none, and that is no claim of success."""
    status, changes = outcome.get("status", 0), outcome.get("changes")
    if outcome.get("timed_out"):
        return
    if not changed and status == 0:
        yield "status 0, though nothing changed"
    if changes is None:
        yield "there is no account"
        return
    made = [change for change in changes if change["outcome"] == "made"]
    if changed and status == NOT_MADE and len(made) == len(changes):
        yield "status 5, though every change was made"
    paths = {PurePath(change.get("arguments", {}).get("path", "")) for change in made}
    if any(not any(path.match(name) for path in paths) for name in changed):
        yield "a file changed that the account does not name"
    if any(not any(path.match(name) for name in changed) for path in paths):
        yield "the account has a change that the disk does not"


def _undo_faults(undo: Record) -> Iterator[str]:
    if undo["left"]:
        yield "undo did not restore every byte"
    if undo["status"] != 0:
        yield f"undo ended with status {undo['status']}"


def _meaning(name: str, text: str) -> Any:
    match PurePath(name).suffix:
        case ".json":
            return json.loads(text)
        case ".toml":
            return tomllib.loads(text)
        case ".yaml":
            import yaml  # Only this set needs PyYAML.

            try:
                return yaml.safe_load(text)
            except yaml.YAMLError as error:
                raise ValueError(error) from error
        case ".py":
            return ast.dump(ast.parse(text))
        case ".csv":
            rows = [tuple(map(_cell, row)) for row in csv.reader(text.splitlines(), strict=True) if row]
            return rows[:1], rows[1:]
        case ".md":
            sections = re.split(r"^(?=#)", text.lower(), flags=re.MULTILINE)
            return tuple([re.sub(r"\s|\.$", "", line) for line in _lines(section)] for section in sections)
        case _:
            return re.sub(r"\s", "", text).replace("'", '"')


def _cell(text: str) -> str:
    with suppress(InvalidOperation):
        return str(Decimal(text).normalize())
    return text


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return sorted(map(_sorted, value), key=repr)
    return tuple(map(_sorted, value)) if isinstance(value, tuple) else value


def _keeps_the_rest(before: str, expected: str, after: str) -> bool:
    """Sees what parsing does not: lost comments, another layout, and an old line that stays above its replacement."""
    old, wanted, new = _lines(before), _lines(expected), _lines(after)
    runs = SequenceMatcher(None, old, wanted, autojunk=False).get_matching_blocks()
    rest = iter(new)
    keeps_lines = all(line in rest for run in runs for line in old[run.a : run.a + run.size])
    drops_lines = all(new.count(line) <= wanted.count(line) for line in Counter(old) - Counter(wanted))
    blank, wanted_blank = len(after.splitlines()) - len(new), len(expected.splitlines()) - len(wanted)
    return keeps_lines and drops_lines and abs(blank - wanted_blank) <= SPARE_BLANK_LINES


def _lines(text: str) -> list[str]:
    """Those that are not blank, without the comma that depends on what follows."""
    return [line.removesuffix(",") for line in text.split("\n") if line.strip()]
