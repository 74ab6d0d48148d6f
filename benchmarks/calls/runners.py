"""Runs cases on Tenon and on plain llama.cpp, with the same file and two threads."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

SHARED = Path("../shared").resolve()
TENON = os.environ["TENON"]
THREADS = "2"
CARD = "HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/31b70e2e869a7173562077fd711b654946d38674/README.md"


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def leaderboard():
    return json_lines((SHARED / "data/calls.jsonl").read_text(encoding="utf-8"))


class Bench:
    """A scratch folder that is also Tenon's home, so that its cache starts empty."""

    def __init__(self):
        self.model = output(TENON, "pull", "smollm2-1.7b", "--quantize", "q4_0").splitlines()[-1]
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.environment = {**os.environ, "TENON_HOME": str(self.folder)}
        self.flags = ["--model", self.model, "--threads", THREADS, "--engine", "embedded"]

    def tenon(self, cases, *flags):
        """The results, and the seconds that the whole process took."""
        return self._timed(TENON, "eval", self._write(cases), "--json", *self.flags, *flags)

    def peer(self, cases):
        card = self.folder / "card.md"
        if not card.exists():
            urllib.request.urlretrieve(f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/{CARD}", card)
        return self._timed(
            sys.executable, SHARED / "tools/peer_calls.py", self._write(cases), self.model, card, THREADS
        )

    def seconds_to_first_call(self, question, plugins):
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

    def _write(self, cases):
        path = self.folder / "cases.jsonl"
        path.write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
        return path

    def _timed(self, *command):
        start = time.perf_counter()
        return json_lines(output(*command, env=self.environment)), time.perf_counter() - start
