"""Times a saved chat of 1,000 turns beside one of 100. The model sees a window, so that only the record grows."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import scripted

MOST_RATIO = 12
flags = scripted.serve(lambda _: {"content": "Noted."})


def seconds(turns: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "agent.md").write_text("---\nhistory: {entries: 20}\n---\nTake notes.")
        command = [os.environ["TENON"], "chat", "--agent", "agent.md", "--session", "chat.json", *flags]
        lines = "".join(f"Note {number}\n" for number in range(turns))
        start = time.perf_counter()
        done = subprocess.run(
            command,
            cwd=folder,
            input=lines,
            env=os.environ | {"TENON_HOME": folder},
            capture_output=True,
            text=True,
            check=True,
        )
        assert done.stdout.count("Noted.") == turns
        return time.perf_counter() - start


short, long = seconds(100), seconds(1000)
print(f"100 turns: {short:.2f} s; 1,000 turns: {long:.2f} s; ratio {long / short:.1f}")
sys.exit(long / short > MOST_RATIO)
