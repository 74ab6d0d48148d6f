"""Times the README's chore as a whole process, and fails if its first run after a pull, or a new file, costs too much.

usage: first_question.py TENON
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from searching import Searcher

QUESTION, ANSWER = "What does the order in order.txt cost?", "6302"
REPEATS = 3
# Guards against regression, as multiples of a later run.
LIMITS = {"first after a pull": 1.5, "with a new file": 1.2}


def main(tenon: str) -> bool:
    subprocess.run([tenon, "pull", "--no-warm-up"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as scratch:
        environment, folder = Searcher(tenon, Path(scratch, "home")).environment, Path(scratch, "work")
        folder.mkdir()
        (folder / "order.txt").write_text("137 oak boards at 46 euros each\n")

        def output(*arguments: str) -> str:
            command = [tenon, *arguments]
            return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True).stdout.decode()

        def chore() -> float:
            start = time.monotonic()
            answer = output("run", QUESTION, "--plugin=files", "--plugin=calculator", "--threads=2")
            if ANSWER not in answer.replace(",", ""):
                sys.exit(f"The chore went wrong: {answer}")
            return time.monotonic() - start

        def after_pull() -> float:
            output("cache", "clear")
            output("pull")
            return chore()

        def with_new_file(number: int) -> float:
            (folder / f"note-{number}.txt").write_text(f"The ferry leaves at {number + 7}.\n")
            return chore()

        seconds = {
            "empty cache": chore(),
            "first after a pull": after_pull(),
            "later": statistics.median(chore() for _ in range(REPEATS)),
            "with a new file": statistics.median(map(with_new_file, range(REPEATS))),
        }
    for name, value in seconds.items():
        print(f"{name:20}{value:6.1f} s, {value / seconds['later']:.2f} of a later run")
    return all(seconds[name] <= limit * seconds["later"] for name, limit in LIMITS.items())


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) != 2 else not main(sys.argv[1]))
