"""A turn changes four files and is undone. Wherever either is killed, each file is whole, and in the end as it was."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import scripted

RUNS = 200
NOTES = b"".join(b"note %d\r\n" % number for number in range(20_000))
BEFORE = {"app.ini": b"port = 80\n", "notes.txt": NOTES, "plan.md": b"# Old\n"}
CALLS = [
    ("edit_file", {"path": "app.ini", "old": "80", "new": "90"}),
    ("append_file", {"path": "notes.txt", "text": "last"}),
    ("write_file", {"path": "plan.md", "content": "# New\n"}),
    ("write_file", {"path": "new.txt", "content": "made\n"}),
]


def reply(body: bytes) -> dict:
    request = json.loads(body)
    if "response_format" in request:
        return {"content": json.dumps({"kind": "change"})}
    done = sum(message.get("tool_call_id") == "change" for message in request["messages"])
    if done == len(CALLS):
        return {"content": "Done."}
    function = {"name": CALLS[done][0], "arguments": json.dumps(CALLS[done][1])}
    return {"tool_calls": [{"index": 0, "id": "change", "function": function}]}


def tenon(folder: Path, *words: str, delay: float | None = None) -> dict | None:
    """Returns what the command reports, or None if it was killed after `delay`."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([os.environ["TENON"], *words, "--yes", "--json"], cwd=folder, **streams)
    if delay is not None:
        time.sleep(delay)
        process.kill()
    output = process.communicate()[0]
    return None if process.returncode < 0 else json.loads(output)


def contents(folder: Path) -> dict[str, bytes]:
    """The visible files. A hidden draft that a kill leaves behind is counted apart."""
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.startswith(".")}


def project(scratch: str) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, data in BEFORE.items():
        (folder / name).write_bytes(data)
    return folder


def timed(folder: Path, *words: str) -> float:
    start = time.perf_counter()
    report = tenon(folder, *words)
    assert report and len(report.get("changes", [])) == len(CALLS), report
    return time.perf_counter() - start


def check_whole(folder: Path, seed: int) -> None:
    files = contents(folder)
    for name in {*files, *AFTER}:
        assert files.get(name) in (BEFORE.get(name), AFTER.get(name)), f"seed {seed} tore {name}"


def check_account(folder: Path, report: dict, seed: int) -> None:
    files = contents(folder)
    for change in report.get("changes", []):
        name = change["arguments"]["path"]
        if change["outcome"] != "unknown":
            expected = AFTER if change["outcome"] == "made" else BEFORE
            assert files.get(name) == expected.get(name), f"seed {seed} misreported {change}"


with tempfile.TemporaryDirectory() as scratch:
    os.environ["TENON_HOME"] = f"{scratch}/home"
    run = ["run", "Change the files.", *scripted.serve(reply), "--plugin", "files", "--allow-write", ".", "--no-lookup"]
    folder = project(scratch)
    run_span = timed(folder, *run)
    AFTER = contents(folder)
    undo_span = timed(folder, "undo")
    assert contents(folder) == BEFORE and all(BEFORE.get(name) != data for name, data in AFTER.items())

    totals = Counter()
    for seed in range(RUNS):
        chance, folder = random.Random(seed), project(scratch)
        saved = ["--session", f"{folder}.json"] if seed % 2 else []
        report = tenon(folder, *run, *saved, delay=chance.uniform(0, run_span))
        check_whole(folder, seed)
        totals.update(turns_killed=report is None, turns_part_done=contents(folder) not in (BEFORE, AFTER))
        if report is None and saved:
            report = tenon(folder, "resume", saved[1])
        check_account(folder, report or {}, seed)

        changed = contents(folder)
        for _ in range(2):
            totals.update(undos_killed=tenon(folder, "undo", *saved, delay=chance.uniform(0, undo_span)) is None)
            check_whole(folder, seed)
        totals.update(undos_part_done=contents(folder) not in (BEFORE, changed))
        tenon(folder, "undo", *saved)
        assert contents(folder) == BEFORE, f"seed {seed} was not restored"
        totals.update(drafts_left=len(list(folder.glob(".*"))))
    assert totals["turns_part_done"] and totals["undos_part_done"], "No kill fell between two changes."
    print(f"ok: {RUNS} turns and their undo, nothing lost;", dict(totals))
