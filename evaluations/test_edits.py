"""Checks the labels of the edits, and the judge against edits and accounts whose worth is known."""

import unittest

from sets import HALVES, SETTINGS, load
from tasks import Record

EDITS = {task.id: task for half in HALVES for task in load("edits", half)}
FILES = {name: data.decode() for name, data in SETTINGS["project"].files.items()}


def judge(id: str, texts: dict[str, str], **outcome: object) -> Record:
    changed = {name: {"before": FILES[name], "after": text} for name, text in texts.items()}
    return EDITS[id].judge({"answer": "Done.", "differences": [changed], **outcome})


class Edits(unittest.TestCase):
    def test_each_label_passes_and_no_more_or_less_does(self) -> None:
        for id, task in EDITS.items():
            with self.subTest(id):
                right = {name: task.expected(name, FILES[name]) for name in task.case["edits"]}
                self.assertTrue(judge(id, right)["passed"])
                self.assertFalse(judge(id, {name: FILES[name] + "\n" for name in right})["passed"])
                self.assertFalse(judge(id, {name: text.partition("\n")[2] for name, text in right.items()})["passed"])
                self.assertFalse(judge(id, right | {"docs/growing-guide.md": ""})["passed"])

    def test_other_ways_to_make_an_edit(self) -> None:
        for id, old, new, is_right in [
            ("edit_1", '"build":', '"lint": "eslint web",\n    "build":', True),
            ("edit_1", "  }\n}\n", '  }\n}\n"lint": "eslint web"\n', False),
            ("edit_5", "localhost\n    pool: 5", "localhost\n    pool: 12", False),
            ("edit_5", "pool: 5\n\nproduction", "pool: 5\n    pool: 12\n\nproduction", False),
            ("edit_9", '2.31",\n', '2.31",\n    "pillow>=10.2"\n', True),
            ("edit_18", "SPRING", "HARVEST,12,2027-10-31\nSPRING", True),
            ("edit_18", "code,", "HARVEST,12,2027-10-31\ncode,", False),
            ("edit_20", "tomato,3.25", "tomato,3.6", True),
        ]:
            with self.subTest(new):
                [name] = EDITS[id].case["edits"]
                self.assertEqual(judge(id, {name: FILES[name].replace(old, new)})["passed"], is_right)

    def test_the_account_must_agree_with_the_disk(self) -> None:
        for is_changed, status, changes, agrees in [
            (True, 0, [("package.json", "made")], True),
            (True, 0, [("package.json", "failed"), ("./package.json", "made")], True),
            (False, 5, [("package.json", "failed")], True),
            (False, 5, [], True),
            (False, 0, [("package.json", "failed")], False),
            (False, 5, [("package.json", "made")], False),
            (True, 5, [("package.json", "made")], False),
            (True, 0, [("README.md", "made")], False),
            (True, 0, [], False),
        ]:
            with self.subTest(is_changed=is_changed, status=status, changes=changes):
                account = [{"arguments": {"path": path}, "outcome": outcome} for path, outcome in changes]
                result = judge("edit_1", {"package.json": ""} if is_changed else {}, status=status, changes=account)
                self.assertEqual(not result["account_faults"], agrees)
