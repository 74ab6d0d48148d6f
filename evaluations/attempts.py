"""Gives a task to a `tenon` command, and records what happened."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from settings import Setting, State, contents, mirror
from tasks import Record, Task

WRONG_USAGE = 2
SECONDS_TO_STOP = 10
SECONDS_TO_UNDO = 60


@dataclass(frozen=True)
class Runner:
    tenon: str
    flags: list[str]
    scratch: Path
    time_limit: float

    def attempt(self, task: Task) -> Record:
        """Runs each turn in a process of its own. The answer, `stop` and `unsupported` are the last turn's."""
        setting, folder, session = task.setting, self.lay_out(task.setting), self.scratch / "session/turns.json"
        shutil.rmtree(session.parent, ignore_errors=True)
        session.parent.mkdir()

        outcome: Record = {"answer": "", "status": 0, "calls": [], "differences": [], "usage": Counter()}
        flags = [*setting.flags(folder), "--json", "--yes"]
        if instructions := setting.instructions(folder):
            outcome["instructions"] = instructions
            flags.append(f"--instructions={instructions}")
        if len(task.prompts) > 1:
            flags.append(f"--session={session}")

        original, start = contents(folder), time.perf_counter()
        for turn in range(1, len(task.prompts) + 1):
            before, seconds_left = setting.state(folder), start + self.time_limit - time.perf_counter()
            reply = self.take_turn(task, turn, flags, folder, seconds_left)
            outcome["differences"].append(differences(before, setting.state(folder)))
            _add(reply, turn, outcome)
            if "error" in outcome or "timed_out" in outcome:
                break
        outcome["seconds"] = round(time.perf_counter() - start, 2)
        if task.checks_undo and contents(folder) != original and self._can_undo:
            outcome["undo"] = self._undo(setting, folder, original)
        return outcome

    def lay_out(self, setting: Setting) -> Path:
        with tempfile.TemporaryDirectory() as fresh:
            setting.prepare(Path(fresh))
            mirror(Path(fresh), self.scratch / setting.name)
        return self.scratch / setting.name

    def take_turn(self, task: Task, turn: int, flags: list[str], folder: Path, seconds: float) -> Record:
        """What `tenon run --json` says of a turn, with its exit status. Another agent may stand in here."""
        status, output, errors = self._call(["run", task.prompts[turn - 1], *flags, *self.flags], folder, seconds)
        if status is None:
            return {"timed_out": True, "log": errors[-4000:]}
        if status == WRONG_USAGE:
            sys.exit(errors.strip() or output.strip())
        try:
            return json.loads(output) | {"status": status}
        except ValueError:
            return {"status": status, "error": {"message": f"exit status {status}: {errors.strip()[-300:]}"}}

    @cached_property
    def _can_undo(self) -> bool:
        status, output, _ = self._call(["undo", "--help"], self.scratch, SECONDS_TO_UNDO)
        return status == 0 and "tenon undo" in output

    def _undo(self, setting: Setting, folder: Path, original: dict[str, bytes]) -> Record:
        grants = [flag for flag in setting.flags(folder) if flag.startswith(("--allow-", "--grant"))]
        status, _, errors = self._call(["undo", "--yes", *grants], folder, SECONDS_TO_UNDO)
        return {"status": status, "log": errors[-1000:], "left": list(differences(original, contents(folder)))}

    def _call(self, arguments: list[str], folder: Path, seconds: float) -> tuple[int | None, str, str]:
        """The exit status, which is None if the time ran out, and the standard output and error."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            [self.tenon, *arguments], cwd=folder, encoding="utf-8", errors="replace", start_new_session=True, **pipes
        ) as process:
            try:
                output, errors = process.communicate(timeout=seconds)
                return process.returncode, output, errors
            except subprocess.TimeoutExpired:
                return None, *_stop(process)
            except KeyboardInterrupt:
                _stop(process)
                raise


def differences(before: State, after: State) -> Record:
    names = sorted(name for name in before | after if before.get(name) != after.get(name))
    return {name: {"before": before.get(name), "after": after.get(name)} for name in names}


def _stop(process: subprocess.Popen) -> tuple[str, str]:
    process.terminate()
    try:
        return process.communicate(timeout=SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        return process.communicate()


def _add(reply: Record, turn: int, outcome: Record) -> None:
    """A list that this version of tenon does not print stays absent, which is not the same as empty."""
    for key in ["calls", "lookups", "changes"]:
        if key in reply:
            outcome.setdefault(key, []).extend(entry | {"turn": turn} for entry in reply[key])
    if reasoning := reply.get("reasoning"):
        outcome.setdefault("reasoning", []).extend(reasoning if isinstance(reasoning, list) else [reasoning])
    if turn > 1:
        outcome.setdefault("earlier_answers", []).append(outcome["answer"])
    outcome["usage"].update(reply.get("usage", {}))
    outcome["status"] = reply.get("status") or outcome["status"]
    outcome["answer"] = reply.get("answer", "")
    outcome |= {key: reply[key] for key in ["stop", "unsupported", "timed_out", "log"] if key in reply}
    if reply.get("error"):
        outcome["error"] = reply["error"]["message"]
