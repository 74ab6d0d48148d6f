"""Checks the judges against answers whose worth is known. Run with `python3 -m unittest discover evaluations`."""

import tempfile
import unittest
from pathlib import Path

from matching import declines
from questions import Question
from settings import PublicFolder
from tasks import Task

TABLE = "Crew,Points\nOban,12\nMallaig,9\nTarbert,7\nUllapool,3\n"


class Questions(unittest.TestCase):
    def test_a_label_counts_only_where_it_is_the_answer(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "table.csv").write_text(TABLE)
        for question, labels, answer, is_right in [
            ("How many crews?", ["4"], "There are four crews.", True),
            ("How many crews?", ["4"], "There are 14, or 4.5.", False),
            ("How many crews?", ["4"], "There are 5:\n1. A\n2. B\n3. C\n4. D\n5. E", False),
            ("How many crews?", ["3"], "The points are 12, 9, 7 and 3.", False),
            ("What is the gap?", ["3"], "Oban has 12 and Mallaig 9, so the gap is 3.", True),
            ("How many have at least 3 points?", ["3"], "Four have at least 3 points.", False),
            ("What is the mean?", ["7.6666666"], "About 7.67.", True),
            ("What is the mean?", ["7.6666666"], "About 8.", False),
            ("What is the mean?", ["7.6666666"], "It is 7.5.", False),
            ("Who won?", ["Oban"], "Oban won, ahead of Mallaig.", True),
            ("Who won?", ["Mallaig"], "Oban won, ahead of Mallaig.", False),
            ("Who came last?", ["Ullapool"], "The crews:\n- Oban\n- Mallaig\n- Ullapool", False),
            ("Who won, of Oban and Tarbert?", ["Oban"], "Of Oban and Tarbert, the winner is Tarbert.", False),
            ("Who won, of Oban and Tarbert?", ["Oban"], "Oban won.", True),
            ("Which two?", ["Oban", "Tarbert"], "Tarbert and Oban.", True),
            ("Which two?", ["Oban", "Tarbert"], "Oban.", False),
            ("How far?", ["12 km (7 mi)"], "12 kilometres.", True),
            ("When?", ["3 May 1921"], "On May 3rd, 1921.", True),
            ("Who rowed?", ["Zoë Brontë"], "Zoe Bronte did.", True),
        ]:
            with self.subTest(answer):
                case = {"id": "", "category": "", "prompt": question, "answer": labels}
                result = Question(PublicFolder("", folder), case).judge({"answer": answer})
                self.assertEqual(result["passed"], is_right, result["faults"])

    def test_a_negative_answer_is_not_a_refusal(self) -> None:
        for answer in ["I couldn't find it.", "The files do not mention a fee.", "There is no fax number listed."]:
            self.assertTrue(declines(answer), answer)
        for answer in ["No, dogs are not allowed.", "Eight did not get a vote.", "It must not contain nuts."]:
            self.assertFalse(declines(answer), answer)

    def test_rivals_and_questions_with_no_answer(self) -> None:
        for rules, answer, is_right in [
            ({"answer": ["Oban"], "rivals": ["Tarbert"]}, "Tarbert has 7 and Oban 12. So Oban won.", True),
            ({"answer": ["Oban"], "rivals": ["Tarbert"]}, "Tarbert beat Oban.", False),
            ({"declines": True}, "There is no Skye crew in the table.", True),
            ({"declines": True}, "I looked. The table does not list Skye.", True),
            ({"declines": True}, "Skye has 9 points. That is not many.", False),
        ]:
            with self.subTest(answer):
                task = Task(PublicFolder(""), {"id": "", "category": "", "prompt": "", **rules})
                self.assertEqual(task.judge({"answer": answer})["passed"], is_right)
