"""Checks that the project's own tasks can be passed, and not by doing nothing."""

import subprocess
import tempfile
import unittest
from hashlib import sha256
from pathlib import Path

from attempts import differences
from sets import HALVES, OWN, SETTINGS, load
from tasks import Record, Task

TASKS = [task for name in OWN for half in HALVES for task in load(name, half)]
# Labels were worked out from these very tables. If one changes, work its labels out again.
TABLES = {"studio": "f49dbc4d7ece", "family": "c842a51bba3c", "firm": "b38e76eebb2f"}


def outcome_of(task: Task, calls: list[list[str]]) -> Record:
    with tempfile.TemporaryDirectory() as name:
        task.setting.prepare(folder := Path(name))
        before = task.setting.state(folder)
        for tool, *arguments in calls:
            if tool == "append_file":
                with (folder / "files" / arguments[0]).open("a") as file:
                    print(arguments[1], file=file)
            elif tool not in ("read_file", "calculate"):
                command = [folder / "plugin/plugin.awk", tool, *arguments]
                subprocess.run(command, cwd=folder / "records", stdout=subprocess.DEVNULL, check=True)
        changed = differences(before, task.setting.state(folder))
    answer = " ".join(phrase if isinstance(phrase, str) else phrase[0] for phrase in task.case.get("answer", ["Done."]))
    return {"answer": answer, "differences": [{}] * (len(task.prompts) - 1) + [changed]}


class Sets(unittest.TestCase):
    def test_ids_are_unique(self) -> None:
        self.assertEqual(len({task.id for task in TASKS}), len(TASKS))

    def test_no_task_passes_by_repeating_its_prompt(self) -> None:
        passed = [task for task in TASKS if task.judge({"answer": " ".join(task.prompts)})["passed"]]
        self.assertEqual([task.id for task in passed if task.case["category"] != "chat"], [])

    def test_a_solution_passes_only_when_it_is_whole(self) -> None:
        for task in filter(lambda task: "solution" in task.case, TASKS):
            with self.subTest(task.id):
                calls = task.case["solution"]
                self.assertTrue(task.judge(outcome_of(task, calls))["passed"])
                if task.asks_for_change:
                    self.assertFalse(task.judge(outcome_of(task, calls[:-1]))["passed"])
                if task.case["category"] == "workflow":
                    self.assertGreaterEqual(len(calls), 5)

    def test_generated_tables_are_those_that_were_labelled(self) -> None:
        for name, digest in TABLES.items():
            tables = [data for path, data in SETTINGS[name].files.items() if path.endswith(".csv")]
            self.assertEqual(sha256(b"".join(tables)).hexdigest()[:12], digest, name)
