#!/usr/bin/env python3
"""Runs sets of tasks through `tenon run`, and scores and compares the results. See evaluations/README.md."""

import argparse
import fcntl
import json
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path

import report
from attempts import Runner
from sets import HALVES, PUBLIC, SETS, SETTINGS, load, read_lines
from settings import HERE
from tasks import Record, Task


def select(arguments: argparse.Namespace) -> list[Task]:
    """Narrows each set on its own, and puts the tasks of one folder or database together, so that caches hold."""
    selected, unknown = [], set(arguments.only)
    for name in dict.fromkeys(arguments.sets):
        tasks = []
        for task in load(name, arguments.half):
            names = {task.id, task.case["category"], task.setting.name}
            unknown -= names
            if not arguments.only or names.intersection(arguments.only):
                tasks.append(task)
        selected += tasks[:: arguments.every][: arguments.first]
    if unknown:
        sys.exit(f"No task has the id, kind or setting {', '.join(sorted(unknown))}.")
    if not selected:
        sys.exit(f"There are no {arguments.half} tasks in {', '.join(arguments.sets)}.")
    order = list(dict.fromkeys(task.setting for task in selected))
    return sorted(selected, key=lambda task: order.index(task.setting))


def run(arguments: argparse.Namespace) -> None:
    tasks, scratch = select(arguments), arguments.scratch.resolve()
    if (tenon := shutil.which(arguments.tenon)) is None:
        sys.exit(f"{arguments.tenon} is not a program. Name the tenon command with --tenon.")
    runner = Runner(os.path.abspath(tenon), arguments.flags, scratch, arguments.time_limit)
    for setting in {task.setting for task in tasks}:
        setting.flags(scratch)  # A missing server should end the run now, not an hour in.
    scratch.mkdir(parents=True, exist_ok=True)
    path, command = arguments.output or scratch / f"{arguments.half}.jsonl", [runner.tenon, *runner.flags]
    with (scratch / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(f"Another run is using {scratch}. Wait for it to end, or name another folder with --scratch.")
        with path.open("a" if arguments.output else "w", encoding="utf-8") as output:
            saved = {id: result for id, result in read_results(path).items() if not result.get("error")}
            if any(result.get("command") != command for result in saved.values()):
                sys.exit(f"{path} has results of another command or other flags. Name a new file.")
            results = []
            for task in tasks:
                results.append(task.judge(saved.get(task.id) or runner.attempt(task) | {"command": command}))
                if task.id not in saved:
                    print(json.dumps(results[-1], ensure_ascii=False), file=output, flush=True)
                # A fault gives away what the task asks, which whoever tunes must not learn of the held-out half.
                report.print_result(results[-1], shows_faults=arguments.half == "tuning")
    report.print_summary(results)
    print(f"\nThe results are in {path}.")


def read_results(file: Path) -> dict[str, Record]:
    """The latest result of each task."""
    return {result["id"]: result for result in read_lines(file)}


def score(arguments: argparse.Namespace) -> None:
    outcomes = read_results(arguments.results)
    results = [task.judge(outcomes[task.id]) for task in select(arguments) if task.id in outcomes]
    if not results:
        sys.exit(f"{arguments.results} has no result for any of these tasks.")
    for result in results:
        report.print_result(result, shows_faults=arguments.half == "tuning")
    report.print_summary(results)


def compare(arguments: argparse.Namespace) -> None:
    """Judges both files afresh, so that results of different days are held to the same labels."""
    before, after = read_results(arguments.before), read_results(arguments.after)
    sets = [name for name in SETS if os.environ.get("TENON_DATA") or name not in PUBLIC]
    tasks = {task.id: task for name in sets for half in HALVES for task in load(name, half)}
    if not (shared := [id for id in before if id in after]):
        sys.exit(f"{arguments.before} and {arguments.after} have no task in common.")
    if unknown := [id for id in shared if id not in tasks]:
        sys.exit(f"No task has the id {unknown[0]}. If it is a public question, set TENON_DATA.")
    report.print_comparison([(tasks[id].judge(before[id]), tasks[id].judge(after[id])) for id in shared])
    if unpaired := len(before.keys() ^ after.keys()):
        print(f"Left out, since only one file has them: {unpaired}")


def prepare(arguments: argparse.Namespace) -> None:
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        sys.exit(f"{folder} is not empty. Name a new folder.")
    SETTINGS[arguments.setting].prepare(folder)
    print(shlex.join(SETTINGS[arguments.setting].flags(folder)))


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_selection(command: argparse.ArgumentParser) -> None:
    command.add_argument("sets", nargs="+", choices=SETS, metavar="SET", help=", ".join(SETS))
    command.add_argument(
        "--only",
        action="extend",
        type=lambda names: names.split(","),
        default=[],
        metavar="NAME,...",
        help="only the tasks with these ids, kinds or settings",
    )
    command.add_argument("--every", type=positive, default=1, metavar="N", help="only every Nth of those, in each set")
    command.add_argument("--first", type=positive, metavar="N", help="only the first N of those, in each set")


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for half in HALVES:
        command = commands.add_parser(half, help=f"run the {half} tasks", epilog="Flags after -- go to tenon run.")
        add_selection(command)
        command.add_argument("--tenon", default=os.environ.get("TENON", "tenon"), help="the command (default: $TENON)")
        command.add_argument("--output", type=Path, metavar="FILE", help="save results here, and resume from them")
        command.add_argument("--time-limit", type=positive, default=600, metavar="SECONDS", help="for a task (600)")
        command.add_argument(
            "--scratch", type=Path, default=HERE.parent / ".build/evaluations", help="where settings are laid out"
        )
        command.set_defaults(action=run, half=half)

    command = commands.add_parser("score", help="score a file of {id, answer, calls} lines")
    command.add_argument("half", choices=HALVES)
    add_selection(command)
    command.add_argument("--results", type=Path, required=True, metavar="FILE")
    command.set_defaults(action=score)

    command = commands.add_parser("compare", help="compare two files of results, task by task")
    command.add_argument("before", type=Path)
    command.add_argument("after", type=Path)
    command.set_defaults(action=compare)

    command = commands.add_parser("prepare", help="lay a setting out in a new folder, and print its flags")
    command.add_argument("setting", choices=SETTINGS)
    command.add_argument("folder", type=Path)
    command.set_defaults(action=prepare)

    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:end])
    arguments.flags = words[end + 1 :]
    return arguments


def main() -> None:
    arguments = parse(sys.argv[1:])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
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
