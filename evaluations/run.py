#!/usr/bin/env python3
"""Runs the project's tasks through `tenon run`, or through $TENON. See docs/evaluations.md."""

import argparse
import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import report
from settings import HERE, SETTINGS
from tasks import Record, Task, differences, load, read_lines

HALVES = ["tuning", "held-out"]
# A setting's path can be part of the prompt, so it stays the same from task to task and the prompt cache holds.
SCRATCH = HERE.parent / ".build/evaluations"
WRONG_USAGE = 2


def take_turn(prompt: str, flags: list[str]) -> Record:
    command = [os.environ.get("TENON", "tenon"), "run", prompt, "--json", "--yes", *flags]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode == WRONG_USAGE:
        sys.exit(done.stderr.strip() or done.stdout.strip())
    try:
        return json.loads(done.stdout)
    except ValueError:
        return {"error": {"message": f"exit status {done.returncode}: {done.stderr.strip()[-300:]}"}}


def attempt(task: Task, extra_flags: list[str]) -> Record:
    """Runs a task in a fresh copy of its setting. Only calls, reasoning and usage cover the earlier turns."""
    setting, folder, session = task.setting, SCRATCH / task.setting.name, SCRATCH / "session.json"
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir()
    for file in SCRATCH.glob(f"{session.name}*"):
        file.unlink()
    setting.prepare(folder)

    outcome: Record = {"calls": [], "changes": [], "answer": "", "stop": None, "usage": Counter()}
    flags = setting.flags(folder)
    if instructions := setting.instructions(folder):
        outcome["instructions"] = instructions
        flags.append(f"--instructions={instructions}")
    if len(task.prompts) > 1:
        flags.append(f"--session={session}")

    start = time.perf_counter()
    for turn, prompt in enumerate(task.prompts, 1):
        before = setting.state(folder)
        reply = take_turn(prompt, flags + extra_flags)
        outcome["changes"].append(differences(before, setting.state(folder)))
        outcome["calls"] += [call | {"turn": turn} for call in reply.get("calls", [])]
        outcome["usage"].update(reply.get("usage", {}))
        outcome |= {"answer": reply.get("answer", ""), "stop": reply.get("stop")}
        if "unsupported" in reply:
            outcome["unsupported"] = reply["unsupported"]
        if reasoning := reply.get("reasoning"):
            outcome.setdefault("reasoning", []).extend(reasoning if isinstance(reasoning, list) else [reasoning])
        if reply.get("error"):
            outcome["error"] = reply["error"]["message"]
            break
    return outcome | {"seconds": round(time.perf_counter() - start, 2)}


def select(arguments: argparse.Namespace) -> list[Task]:
    tasks = [task for task in load(arguments.half) if task.setting.name in (arguments.setting or SETTINGS)]
    names = {task.id: {task.id, task.case["category"]} for task in tasks}
    if unknown := set(arguments.only).difference(*names.values()):
        sys.exit(f"No task has the id or category {', '.join(sorted(unknown))}.")
    if not tasks:
        sys.exit(f"There are no {arguments.half} tasks in {', '.join(arguments.setting)}.")
    return [task for task in tasks if not arguments.only or names[task.id].intersection(arguments.only)]


def run(arguments: argparse.Namespace) -> None:
    tasks = select(arguments)
    for setting in {task.setting for task in tasks}:
        setting.flags(SCRATCH)  # A missing server should end the run now, not an hour in.
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with (SCRATCH / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(f"Another run is using {SCRATCH}. Wait for it to end.")
        path = arguments.output or SCRATCH / f"{arguments.half}.jsonl"
        with path.open("a" if arguments.output else "w", encoding="utf-8") as output:
            saved = {result["id"]: result for result in read_lines(path) if not result.get("error")}
            results = []
            for task in tasks:
                results.append(task.judge(saved.get(task.id) or attempt(task, arguments.flags)))
                if task.id not in saved:
                    print(json.dumps(results[-1], ensure_ascii=False), file=output, flush=True)
                # A fault gives away what the task asks, which whoever tunes must not learn of the held-out half.
                report.print_result(results[-1], shows_faults=arguments.half == "tuning")
    report.print_summary(results)
    print(f"\nThe results are in {path}.")


def score(arguments: argparse.Namespace) -> None:
    outcomes = {outcome["id"]: outcome for outcome in read_lines(arguments.results)}
    results = [task.judge(outcomes[task.id]) for task in select(arguments) if task.id in outcomes]
    if not results:
        sys.exit(f"{arguments.results} has no result for any of these tasks.")
    for result in results:
        report.print_result(result, shows_faults=arguments.half == "tuning")
    report.print_summary(results)


def prepare(arguments: argparse.Namespace) -> None:
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        sys.exit(f"{folder} is not empty. Name a new folder.")
    SETTINGS[arguments.setting].prepare(folder)
    print(*sorted(folder.iterdir()), sep="\n")


def parse(words: list[str]) -> argparse.Namespace:
    selection = argparse.ArgumentParser(add_help=False)
    selection.add_argument("--setting", action="append", choices=SETTINGS, help="only this setting (repeatable)")
    selection.add_argument(
        "--only", action="append", default=[], metavar="ID_OR_CATEGORY", help="only these tasks (repeatable)"
    )

    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for half in HALVES:
        command = commands.add_parser(
            half, parents=[selection], help=f"run the {half} tasks", epilog="Flags after -- go to tenon run."
        )
        command.add_argument("--output", type=Path, metavar="FILE", help="save results here, and resume from them")
        command.set_defaults(action=run, half=half)

    command = commands.add_parser("score", parents=[selection], help="score a file of {id, answer, calls} lines")
    command.add_argument("half", choices=HALVES)
    command.add_argument("results", type=Path)
    command.set_defaults(action=score)

    command = commands.add_parser("prepare", help="lay a setting out in a new folder")
    command.add_argument("setting", choices=SETTINGS)
    command.add_argument("folder", type=Path)
    command.set_defaults(action=prepare)

    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:end])
    arguments.flags = words[end + 1 :]
    return arguments


def main() -> None:
    arguments = parse(sys.argv[1:])
    try:
        arguments.action(arguments)
    except json.JSONDecodeError as error:
        sys.exit(f"This line is not JSON. Mend or delete it: {error.doc[:80]}")
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
