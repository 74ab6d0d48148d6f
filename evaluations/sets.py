"""The sets of tasks, each with a half for tuning and perhaps one that is held out."""

import json
import os
import sys
from functools import cache
from pathlib import Path

from edits import Edit
from questions import Question
from settings import Generated, Notebook, Office, PublicDatabase, PublicFolder, Records, Repository, Setting
from tasks import Record, Task

HALVES = ["tuning", "held-out"]
OWN: dict[str, tuple[type[Task], list[Setting]]] = {
    "short": (
        Task,
        [
            Records("household", database="shop"),
            Records("club", database="club"),
            Notebook("notebook"),
            Notebook("workshop"),
            Repository("repository"),
            Repository("website"),
        ],
    ),
    "chores": (
        Task,
        [
            Office("studio", is_writable=True),
            Generated("family", ["calculator", "clock"], is_writable=True),
            Office("firm", is_writable=False),
        ],
    ),
    "edits": (Edit, [Generated("project", [], is_writable=True)]),
}
PUBLIC: dict[str, type[Setting]] = {"spider": PublicDatabase, "xquad": PublicFolder, "tables": PublicFolder}
SETS = [*OWN, *PUBLIC]
SETTINGS = {setting.name: setting for _, settings in OWN.values() for setting in settings}


def load(name: str, half: str) -> list[Task]:
    if name in PUBLIC:
        return _public(name, half)
    kind, settings = OWN[name]
    files = [(setting, setting.data / f"{half}.jsonl") for setting in settings]
    return [kind(setting, case) for setting, file in files if file.exists() for case in read_lines(file)]


def read_lines(file: Path) -> list[Record]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def _public(name: str, half: str) -> list[Task]:
    if not os.environ.get("TENON_DATA"):
        sys.exit("Set TENON_DATA to the folder of public data. See docs/performance.md.")
    folder = Path(os.environ["TENON_DATA"]).resolve() / "data/questions"
    setting = cache(lambda source: PUBLIC[name](name, folder / name / source))
    cases = read_lines(folder / f"{name}.jsonl")
    cases = cases[:50] if half == "tuning" else cases[-50:]
    return [Question(setting(case["source"]), case | {"category": name}) for case in cases]
