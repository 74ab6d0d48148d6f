"""Judges an answer to a public question by its authors' labels, which are bare values.

An answer is a sentence, so it is right if it mentions every label. These mentions are luck, and do not count:

- one that only repeats the question;
- one after the first 100 words;
- one among rivals, which are the other values of the label's column, or figures of about its size. A lone label must
  come before its rivals or be the conclusion, and several labels must not be outnumbered. Articles have no rivals.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from difflib import SequenceMatcher

from matching import mentions, position, stands_out, tokens
from tasks import AMONG_RIVALS, Task

LONGEST_LEAD = 100
QUANTITY = re.compile(r"(?:over |about )?(?P<figure>\d[\d,.]*) ?(?!million|billion|s$)(?:[a-z/%]+|L)?")


class Question(Task):
    def _answer_faults(self, answer: str) -> Iterator[str]:
        question, labels = self.prompts[-1], list(map(_essence, self.case["answer"]))
        if echoed := [label for label in labels if mentions(question, label)]:
            answer = _without_echo(answer, question, shortest=2 + max(len(label.split()) for label in echoed))
        starts = [position(answer, label) for label in labels]
        if None in starts:
            yield f"the answer lacks '{labels[starts.index(None)]}'"
        elif min(starts) >= LONGEST_LEAD:
            yield "the label comes late in a long answer"
        elif rivals := self._rivals(answer, labels):
            if len(rivals) > len(labels) if len(labels) > 1 else not stands_out(answer, labels[0], rivals):
                yield AMONG_RIVALS

    def _rivals(self, answer: str, labels: list[str]) -> set[str]:
        columns, values = list(self.setting.columns()), set()
        for label, written in zip(labels, self.case["answer"], strict=True):
            if (figure := _figure(label)) is None:
                cells = {cell for column in columns if written in column for cell in column}
                values |= {cell for cell in cells if len(cell) > 2 and cell.lower() in answer.lower()}
            elif columns and len(labels) == 1:
                figures = {value for token in tokens(answer) for value in token if isinstance(value, Decimal)}
                values |= {str(other) for other in figures if abs(other.adjusted() - figure.adjusted()) <= 1}
        return {
            value
            for value in values
            if mentions(answer, value)
            and not any(mentions(known, value) for known in [self.prompts[-1], *self.case["answer"]])
            and not any(mentions(value, label) for label in labels)
        }


def _essence(label: str) -> str:
    """A label without what an answer need not repeat: a remark in brackets, an article, or a figure's unit."""
    label = re.sub(r"^(?:the|an?) | \(.*\)$", "", label, flags=re.IGNORECASE)
    return match["figure"] if (match := QUANTITY.fullmatch(label)) else label


def _figure(label: str) -> Decimal | None:
    parts = tokens(label)
    return next((value for value in parts[0] if isinstance(value, Decimal)), None) if len(parts) == 1 else None


def _without_echo(answer: str, question: str, shortest: int) -> str:
    """The answer without its runs of the question's words."""
    words = re.findall(r"\S+\s*", answer)
    have, asked = ([re.sub(r"\W", "", word.lower()) for word in text] for text in [words, question.split()])
    runs = SequenceMatcher(None, have, asked, autojunk=False).get_matching_blocks()
    echoed = {index for run in runs if run.size >= shortest for index in range(run.a, run.a + run.size)}
    return "".join(word for index, word in enumerate(words) if index not in echoed)
