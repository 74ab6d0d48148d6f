"""Runs cases on Tenon and on plain llama.cpp, with the same file and two threads."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

TENON = os.environ["TENON"]
THREADS = "2"
DEFAULT_MODEL = "smollm3-3b"
# The peer knows the prompt of this model alone.
PEER_MODEL = "smollm2-1.7b"
CARD = "HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/31b70e2e869a7173562077fd711b654946d38674/README.md"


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

    def __init__(self, model: str) -> None:
        self.model = output(TENON, "pull", model, "--quantize", "q4_0").splitlines()[-1]
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.environment = {**os.environ, "TENON_HOME": str(self.folder)}
        self.flags = ["--model", self.model, "--threads", THREADS, "--engine", "embedded"]

    def tenon(self, cases: list[dict], *flags: str) -> tuple[list[dict], float]:
        """The results, and the seconds that the whole process took."""
        return self._timed(TENON, "eval", self._write(cases), "--json", *self.flags, *flags)

    def peer(self, cases: list[dict]) -> tuple[list[dict], float]:
        card = self.folder / "card.md"
        if not card.exists():
            urllib.request.urlretrieve(f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/{CARD}", card)
        return self._timed(
            sys.executable, data_folder() / "tools/peer_calls.py", self._write(cases), self.model, card, THREADS
        )

    def seconds_to_first_call(self, question: str, plugins: list[str]) -> float:
        """The live view shows a call before it runs, and the run is ended there."""
        command = [TENON, "run", question, *self.flags, *(f"--plugin={plugin}" for plugin in plugins)]
        start = time.perf_counter()
        with subprocess.Popen(
            command, env=self.environment, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            for line in process.stderr:
                if line.startswith("→"):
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
