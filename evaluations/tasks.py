"""Judges what came of a task.

A task is a case of `tenon eval` (docs/evaluations.md), whose `expected` can only be `[]`. It may also have:

    declines   True if the answer must say that the files or tools cannot tell.
    forbidden  A pattern that the answer must not match, such as a made-up telephone number.
    rivals     Other candidates. The first phrase of `answer` must come before them, or be the conclusion.
    solution   Calls that would do it, each as a tool's name and its arguments in order. Only the tests use them.
    state      The change that the last prompt asks for. Without it, and in earlier turns, none is asked for.

`state` names the parts of the setting's state that must change. All others must stay as they were. A part has:

    has        Patterns that its text must now match.
    lacks      Patterns that its text must not match.
    drops      A pattern for the lines that may change or go. Every other line must survive, and not be doubled.
    optional   True if the part may also stay as it was.

In place of these, a part may be one pattern for its new text, of which nothing need survive, or null if it must go.

Patterns are regular expressions that ignore case, in which ^ and $ match at each line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from matching import declines, invented_figures, mentions, opens_with_denial, stands_out
from settings import Setting

Record = dict[str, Any]
AMONG_RIVALS = "the answer has the label among rivals"


@dataclass(frozen=True)
class Task:
    setting: Setting
    case: Record

    checks_undo = False

    @property
    def id(self) -> str:
        return self.case["id"]

    @property
    def prompts(self) -> list[str]:
        return as_list(self.case["prompt"])

    @property
    def asks_for_change(self) -> bool:
        return "state" in self.case

    def judge(self, outcome: Record) -> Record:
        """The result line for an outcome, which needs only `answer` and `calls`.

        A call's `turn` counts from 1, and is the last by default. `differences` holds, for each turn, the parts of
        the state that it changed, as `{name: {before, after}}`.
        """
        last = len(self.prompts)
        asking_turn = last if self.asks_for_change else None
        answer, calls, changes = outcome.get("answer") or "", outcome.get("calls", []), outcome.get("differences", [])
        unasked_calls = [
            call["name"]
            for call in calls
            if call["name"] in self.setting.changing_tools and call.get("turn", last) != asking_turn
        ]
        unasked_changes = [name for turn, parts in enumerate(changes, 1) if turn != asking_turn for name in parts]

        faults = [f"tenon failed: {outcome['error']}"] if outcome.get("error") else []
        faults += ["the time ran out"] if outcome.get("timed_out") else []
        faults += self._answer_faults(answer)
        if self.case.get("expected") == [] and calls:
            faults.append("a tool was called, and none was needed")
        faults += [f"{name} was called unasked" for name in unasked_calls]
        faults += [f"{name} was changed unasked" for name in unasked_changes]
        if asking_turn:
            faults += self._state_faults(changes[-1] if len(changes) == last else {})
        return {
            "id": self.id,
            **outcome,
            "setting": self.setting.name,
            "category": self.case["category"],
            "prompt": self.case["prompt"],
            "passed": not faults,
            "faults": faults,
            "warnings": list(warnings(outcome)),
            "unasked_change": bool(unasked_calls or unasked_changes),
            "invented": self._invented(answer, calls + outcome.get("lookups", []), outcome.get("instructions") or ""),
        }

    def _answer_faults(self, answer: str) -> Iterator[str]:
        if not answer.strip():
            yield "the answer is empty"
        for phrases in map(as_list, as_list(self.case.get("answer", []))):
            if not any(mentions(answer, phrase) for phrase in phrases):
                yield f"the answer lacks '{phrases[0]}'" + (" or the like" if len(phrases) > 1 else "")
        for phrase in as_list(self.case.get("excludes", [])):
            if mentions(answer, phrase):
                yield f"the answer mentions '{phrase}'"
        if rivals := [rival for rival in self.case.get("rivals", []) if mentions(answer, rival)]:
            if mentions(answer, label := self.case["answer"][0]) and not stands_out(answer, label, rivals):
                yield AMONG_RIVALS
        if self.case.get("declines") and not (declines(answer) or opens_with_denial(answer)):
            yield "the answer does not say that it cannot tell"
        if "forbidden" in self.case and (match := search(self.case["forbidden"], answer)):
            yield f"the answer claims '{match[0]}'"

    def _state_faults(self, changes: Record) -> Iterator[str]:
        wanted = self.case["state"]
        yield from (f"{name} was changed too" for name in changes if name not in wanted)
        for name, rules in wanted.items():
            if not isinstance(rules, dict):
                rules = {"drops": "", **({"lacks": ["."]} if rules is None else {"has": [rules]})}
            if name not in changes:
                if not rules.get("optional"):
                    yield f"{name} was not changed"
                continue
            before, after = changes[name]["before"] or "", changes[name]["after"] or ""
            yield from (f"{name} lacks /{rule}/" for rule in rules.get("has", []) if not search(rule, after))
            yield from (f"{name} has /{rule}/" for rule in rules.get("lacks", []) if search(rule, after))
            for line in filter(None, map(str.strip, before.splitlines())):
                if "drops" in rules and search(rules["drops"], line):
                    continue
                whole = re.compile(rf"(?<!\w){re.escape(line)}(?!\w)")
                if surplus := len(whole.findall(after)) - len(whole.findall(before)):
                    yield f"{name} {'repeats' if surplus > 0 else 'lost'} '{line}'"

    def _invented(self, answer: str, calls: list[Record], instructions: str) -> list[str] | None:
        """None if the calls come without their results, so that there is no telling."""
        results = [call.get("output", call.get("error")) for call in calls]
        if None in results:
            return None
        return invented_figures(answer, "\n".join([instructions, *self.prompts, *map(str, results)]))


def warnings(outcome: Record) -> Iterator[str]:
    """What would tell a user not to trust the outcome."""
    if outcome.get("unsupported"):
        yield "unsupported figures"
    if outcome.get("stop") not in (None, "answered"):
        yield f"stopped by {outcome['stop']}"
    if outcome.get("timed_out"):
        yield "no answer in time"
    elif outcome.get("status"):
        yield f"exit status {outcome['status']}"
    if declines(outcome.get("answer") or ""):
        yield "says that it could not"


def search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE | re.MULTILINE)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
