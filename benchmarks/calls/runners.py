"""Runs cases through `tenon eval`, with the default model and two threads."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

TENON = os.environ["TENON"]
THREADS = "2"
MODEL = "smollm3-3b"


def data_folder() -> Path:
    if not os.environ.get("TENON_DATA"):
        sys.exit("Set TENON_DATA to the folder of public data. See docs/performance.md.")
    return Path(os.environ["TENON_DATA"]).resolve()


def output(*command: str | Path, **options: Any) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def json_lines(text: str) -> list[dict]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def leaderboard() -> list[dict]:
    return json_lines((data_folder() / "data/calls.jsonl").read_text(encoding="utf-8"))


class Bench:
    """A scratch folder that is also Tenon's home, so that its cache starts empty."""

    def __init__(self) -> None:
        self.model = output(TENON, "pull", MODEL, "--quantize", "q4_0", "--no-warm-up").splitlines()[-1]
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.environment = {**os.environ, "TENON_HOME": str(self.folder)}
        self.flags = ["--model", self.model, "--threads", THREADS, "--engine", "embedded"]

    def tenon(self, cases: list[dict], *flags: str) -> tuple[list[dict], float]:
        """The results, and the seconds that the whole process took."""
        return self._timed(TENON, "eval", self._write(cases), "--json", *self.flags, *flags)

    def _write(self, cases: list[dict]) -> Path:
        path = self.folder / "cases.jsonl"
        path.write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
        return path

    def _timed(self, *command: str | Path) -> tuple[list[dict], float]:
        start = time.perf_counter()
        return json_lines(output(*command, env=self.environment)), time.perf_counter() - start
