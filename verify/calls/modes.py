"""Asks the default model a few questions through `tenon run`, in each mode."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CALCULATOR = ["--plugin=calculator"]
BOTH = ["--plugin=files", *CALCULATOR]
GREETING = "Hello, how are you?"
REFUSALS = ["cannot be answered", "lacks the parameters", "tool_call"]

# The question, the flags, a test of the names that were called, and a test of the answer.
CHECKS = [
    (
        "What is 1234 times 5678?",
        CALCULATOR,
        lambda calls: calls == ["calculate"],
        lambda answer: "7006652" in answer.replace(",", "") and len(answer.split()) > 2,
    ),
    (
        "What is the door code written in notes.txt?",
        [*BOTH, "--mode=required"],
        lambda calls: "read_file" in calls,
        lambda answer: "4821" in answer,
    ),
    (GREETING, BOTH, lambda calls: not calls, bool),
    ("Use the calculate tool to add 2 and 3.", [*CALCULATOR, "--mode=disallowed"], lambda calls: not calls, bool),
    (GREETING, [*BOTH, "--mode=required"], bool, bool),
]


def passes(folder, question, flags, are_calls_right, is_answer_right):
    command = [os.environ["TENON"], "run", question, "--json", *flags]
    run = subprocess.run(command, check=False, cwd=folder, capture_output=True, text=True)
    result = json.loads(run.stdout)
    calls, answer = [call["name"] for call in result.get("calls", [])], result.get("answer", "")
    is_right = run.returncode == 0 and are_calls_right(calls) and is_answer_right(answer)
    is_right = is_right and not any(refusal in answer for refusal in REFUSALS)
    print("ok" if is_right else f"FAILED {run.stderr}", question, *flags, "\n  ", calls, answer)
    return is_right


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "notes.txt").write_text("Buy milk.\nThe door code is 4821.\nCall Ada on Friday.\n")
        outcomes = [passes(scratch, *check) for check in CHECKS]
    sys.exit(not all(outcomes))
