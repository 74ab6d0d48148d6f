"""A turn appends five entries to a ledger. However it is killed, none is doubled or goes missing unreported."""

import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import scripted

RUNS = 500
ENTRIES = [f"entry-{number}" for number in range(5)]


def reply(body: bytes) -> dict:
    done = sum(message["role"] == "tool" for message in json.loads(body)["messages"])
    if done == len(ENTRIES):
        return {"content": "Done."}
    function = {"name": "record", "arguments": json.dumps({"entry": ENTRIES[done]})}
    return {"tool_calls": [{"index": 0, "id": "call", "function": function}]}


def take_turn(folder: Path, flags: list[str], delays: list[float]) -> tuple[str, int]:
    """Kills a process after each delay, and lets the last one finish. Returns what they reported, and the kills."""
    reports, kills, command = "", 0, ["run", "Go."]
    while True:
        extra = ["--session", "turn.json"] if command[0] == "run" else []
        process = subprocess.Popen(
            [os.environ["TENON"], *command, *extra, *flags],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        if delays:
            time.sleep(delays.pop())
            process.kill()
        errors = process.communicate()[1]
        reports += errors
        saved = folder / "turn.json"
        if process.returncode < 0:
            kills += 1
            command = ["resume", "turn.json"] if saved.exists() else command
        elif any('"Done."' in file.read_text() for file in folder.glob("turn.json*")):
            return reports, kills
        else:
            assert "no unfinished turn" in errors and not (folder / "ledger").exists(), errors
            command = ["run", "Go."]


with tempfile.TemporaryDirectory() as scratch:
    os.environ["TENON_HOME"] = f"{scratch}/home"
    plugin = f"{scratch}/libledger.so"
    source = "Tests/EndToEndTests/Fixtures/ledger.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-Isdk/c/include", source, "-o", plugin], check=True)
    flags = [*scripted.serve(reply), "--plugin", plugin, "--allow-write", ".", "--yes"]
    start = time.perf_counter()
    take_turn(Path(tempfile.mkdtemp(dir=scratch)), flags, [])
    span = time.perf_counter() - start

    totals = Counter()
    for seed in range(RUNS):
        chance, folder = random.Random(seed), Path(tempfile.mkdtemp(dir=scratch))
        reports, kills = take_turn(folder, flags, [chance.uniform(0, span) for _ in range(3)])
        ledger = Counter(re.findall(r"entry-\d", (folder / "ledger").read_text()))
        unknown = set(re.findall(r"outcome is unknown.*(entry-\d)", reports))
        missing = set(ENTRIES) - set(ledger)
        assert max(ledger.values()) == 1, f"seed {seed} doubled an entry: {ledger}"
        assert missing <= unknown, f"seed {seed} lost {missing - unknown}"
        totals.update(kills=kills, unknown=len(unknown), missing=len(missing))
    assert totals["unknown"] > 0, "No kill fell inside a call."
    print(f"ok: {RUNS} turns, none doubled;", dict(totals))
