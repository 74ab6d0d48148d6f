"""See long-conversation.sh."""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TURNS, CONTEXT = 200, 4096


def start(file: Path) -> subprocess.Popen[str]:
    command = [sys.argv[1], "chat", "--model", "smollm2-135m", "--context", str(CONTEXT), "--max-tokens", "8"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    return subprocess.Popen([*command, "--session", str(file)], text=True, bufsize=1, **streams)


def prompt(turn: int) -> str:
    return f"On day {turn} we sailed {turn * 7 % 53} miles, landed {turn * 13 % 97} boxes and came home. Note that."


def take_turn(chat: subprocess.Popen[str], turn: int) -> int:
    """Returns the tokens of context in use."""
    print(prompt(turn), file=chat.stdin)
    for line in chat.stderr:
        if match := re.match(r"\[(\d+) of", line):
            return int(match[1])
        if "context" in line:
            break
    sys.exit(f"Turn {turn} failed.")


def megabytes(chat: subprocess.Popen[str]) -> int:
    return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{chat.pid}/status").read_text())[1]) // 1024


def saved_turns(file: Path) -> int:
    entries = json.loads(file.read_text())["transcript"]["entries"]
    assert [entry["role"] for entry in entries] == ["user", "response"] * (len(entries) // 2), "a turn is not whole"
    prompts = [entry["contents"][0]["text"] for entry in entries[::2]]
    assert prompts == [prompt(turn) for turn in range(len(prompts))], "a turn was lost"
    return len(prompts)


with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "talk.json")
    with start(file) as chat:
        samples = [(take_turn(chat, turn), megabytes(chat)) for turn in range(TURNS)]
    tokens, memory = zip(*samples, strict=True)
    peaks = [max(memory[first : first + 50]) for first in range(0, TURNS, 50)]
    print(f"At most {max(tokens)} tokens of context. Peak MB in each 50 turns: {peaks}")
    assert max(tokens) <= CONTEXT and saved_turns(file) == TURNS
    assert peaks[-1] <= 1.1 * peaks[-2], "memory still grows"

    for _ in range(3):
        known = saved_turns(file)
        with start(file) as chat:
            take_turn(chat, known)
            print("\n".join(prompt(turn) for turn in range(known + 1, known + 50)), file=chat.stdin)
            time.sleep(random.uniform(0, 2))
            chat.kill()
        assert saved_turns(file) > known
        print(f"Killed, with {saved_turns(file)} whole turns saved.")
