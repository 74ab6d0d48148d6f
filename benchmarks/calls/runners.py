"""Runs cases on Tenon and on plain llama.cpp, with the same file and two threads."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

TENON = os.environ["TENON"]
THREADS = "2"
MODEL = "smollm3-3b"
PEER_OPTIONS = ["steps", "think=always", "examples", "no-repeats", "ranked-search", "figures"]
TASKS = [sys.executable, "-B", "evaluations/run.py"]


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
        self.model = output(TENON, "pull", MODEL, "--quantize", "q4_0").splitlines()[-1]
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.environment = {**os.environ, "TENON_HOME": str(self.folder)}
        self.environment["PATH"] = f"{Path(TENON).parent}:{os.environ['PATH']}"
        self.flags = ["--model", self.model, "--threads", THREADS, "--engine", "embedded"]

    def tenon(self, cases: list[dict], *flags: str) -> tuple[list[dict], float]:
        """The results, and the seconds that the whole process took."""
        return self._timed(TENON, "eval", self._write(cases), "--json", *self.flags, *flags)

    def peer(self, cases: list[dict]) -> tuple[list[dict], float]:
        club = Path(tempfile.mkdtemp(dir=self.folder))
        output(*TASKS, "prepare", "club", club)
        script = "benchmarks/peers/llama_agent.py"
        return self._timed(
            sys.executable, script, self._write(cases), self.model, club / "files", club / "club.db", *PEER_OPTIONS
        )

    def club(self) -> tuple[list[dict], float]:
        """The club's tasks, each turn in a process of its own."""
        path, start = self.folder / "club.jsonl", time.perf_counter()
        output(*TASKS, "tuning", "short", "--only", "club", "--output", path, "--", *self.flags, env=self.environment)
        return json_lines(path.read_text(encoding="utf-8")), time.perf_counter() - start

    def right_in_club(self, results: list[dict]) -> int:
        report = output(*TASKS, "score", "tuning", "short", "--results", self._write(results))
        return int(re.search(r"^all +(\d+) of", report, re.MULTILINE)[1])

    def seconds_to_first_call(self, question: str, plugins: list[str]) -> float:
        """The live view shows a call before it runs, and the run is ended there."""
        command = [TENON, "run", question, *self.flags, *(f"--plugin={plugin}" for plugin in plugins)]
        # The files plugin searches its folder, so the cache must not lie there.
        (folder := self.folder / "work").mkdir(exist_ok=True)
        start = time.perf_counter()
        with subprocess.Popen(
            command, env=self.environment, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            for line in process.stderr:
                if line.startswith("→") and "(lookup)" not in line:
                    seconds = time.perf_counter() - start
                    process.terminate()
                    return seconds
        sys.exit(f"Tenon made no call for: {question}")

    def _write(self, cases: list[dict]) -> Path:
        path = self.folder / "cases.jsonl"
        path.write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
        return path

    def _timed(self, *command: str | Path) -> tuple[list[dict], float]:
        start = time.perf_counter()
        return json_lines(output(*command, env=self.environment)), time.perf_counter() - start
