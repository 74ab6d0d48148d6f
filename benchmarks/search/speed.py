"""Times search_files in a large folder, and its indexing beside onnxruntime's. Each search is a new `tenon call`.

usage: speed.py TENON QUESTIONS_FOLDER [--no-model]

Unless there is to be no language model, it also times a whole chore in that folder, and in a tenth of it.

The folder is 250 copies of 20 files of 10 kB, which hold shuffled sentences of XQuAD's articles. Indexing by meaning
is timed on one copy. The others then share its vectors, which gives a whole index without an hour's wait.
"""

import itertools
import json
import os
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from reference import WINDOW, Reference
from searching import Searcher

COPIES, FILES, FILE_BYTES, THREADS = 250, 20, 10_000, 2
# A model's step reads this many tokens and writes that many, as in `tenon bench engine`.
STEP = (300, 40)
NOTE, QUESTION, ANSWER = "The padlock on the boathouse opens with 4821.\n", "How do I get into the boathouse?", "4821"
MOST_CHORE_RATIO = 1.2


def timed(name: str, work: Callable[[], object], repeats: int = 1) -> float:
    """The median in seconds."""

    def busy() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    seconds, before = [], busy()
    for _ in range(repeats):
        start = time.monotonic()
        work()
        seconds.append(time.monotonic() - start)
    print(f"{name}: {statistics.median(seconds):.2f} s ({(busy() - before) / repeats:.2f} s of processor)", flush=True)
    return statistics.median(seconds)


def write_sample(articles: Path, folder: Path) -> list[str]:
    """Returns the sentences that it wrote, each of which has a number of its own."""
    pool = [
        sentence
        for article in sorted(articles.iterdir())
        for sentence in re.split(r"(?<=[a-z]{3}\.)\s+(?=[A-Z])|\n+", article.read_text())
        if sentence.endswith(".") and len(sentence) < 400
    ]
    generator, sentences = random.Random(1), []
    folder.mkdir(parents=True)
    for number in range(FILES):
        text = ""
        while len(text.encode()) < FILE_BYTES:
            sentences.append(f"Entry {len(sentences)}, {generator.choice(pool)}")
            text += sentences[-1] + generator.choice([" ", " ", " ", "\n\n"])
        (folder / f"{number}.txt").write_text(text)
    return sentences


def time_peer(sentences: list[str]) -> float:
    """With the full weights, in batches of up to 32 sentences of one length, so that nothing is padded."""
    peer = Reference(threads=THREADS)

    def embed() -> None:
        for _, alike in itertools.groupby(sorted((peer.tokens(text)[:WINDOW] for text in sentences), key=len), len):
            group = list(alike)
            for start in range(0, len(group), 32):
                peer.vectors(group[start : start + 32])

    return timed("onnxruntime, the same sentences", embed)


def time_chore(searcher: Searcher, root: Path) -> float:
    def chore() -> None:
        command = [searcher.tenon, "run", QUESTION, "--plugin=files", f"--threads={THREADS}"]
        done = subprocess.run(command, cwd=root, env=searcher.environment, capture_output=True, text=True)
        if ANSWER not in done.stdout:
            raise SystemExit(f"The chore went wrong: {done.stderr}{done.stdout}")

    # The first run fills the prefix cache.
    chore()
    return timed(f"A chore among {len(list(root.rglob('*.txt')))} files", chore, 3)


def add_copies(root: Path, copies: range) -> None:
    for copy in copies:
        shutil.copytree(root / "0", root / str(copy))
    # A file that has only just changed is read again by the next search.
    time.sleep(3)


def main(tenon: str, data: str, *flags: str) -> int:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    has_model = "--no-model" not in flags
    questions = itertools.cycle(
        json.loads(line)["prompt"] for line in Path(data, "xquad.jsonl").read_text().splitlines()[:50]
    )
    with tempfile.TemporaryDirectory() as scratch:
        root, warm, cold = Path(scratch, "root"), *(Searcher(tenon, Path(scratch, name)) for name in ("warm", "cold"))
        sentences = write_sample(Path(data, "xquad/articles"), root / "0/archive/notes")
        indexing = timed(f"Indexing {FILES * FILE_BYTES / 1e6} MB by meaning", lambda: warm.index(root))
        print(f"That is {indexing / time_peer(sentences):.2f} of onnxruntime's time.")
        (root / "notes.txt").write_text(NOTE)
        add_copies(root, range(1, COPIES // 10))
        warm.index(root)
        chores = [time_chore(warm, root)] if has_model else []
        add_copies(root, range(COPIES // 10, COPIES))
        grep = timed("grep -r", lambda: subprocess.run(["grep", "-rc", "ferry", root], capture_output=True), 5)
        first = timed("First search", lambda: cold.search(root, next(questions)))
        warm.index(root)
        if "only by its words" in warm.search(root, next(questions), "--config=files.index_seconds=0"):
            raise SystemExit("The index is not whole.")
        later = timed("Later search", lambda: warm.search(root, next(questions)), 15)
        chores += [time_chore(warm, root)] if has_model else []
        size = sum(path.stat().st_size for path in Path(scratch, "warm").rglob("*.sqlite"))
    print(f"The index takes {size / 1e6:.0f} MB. The first search may take {10 * grep + 5:.2f} s.")
    if not has_model:
        return first > 10 * grep + 5
    print(f"Among ten times the files, the chore takes {chores[1] / chores[0]:.2f} times as long.")
    bench = [tenon, "bench", "engine", "--json", "--runs=1", f"--threads={THREADS}"]
    speeds = json.loads(subprocess.check_output(bench))
    step = STEP[0] / speeds["prompt_tokens_per_s"] + STEP[1] / speeds["generated_tokens_per_s"]
    print(f"A model step takes {step:.2f} s, and a later search {later / step:.3f} of that.")
    return first > 10 * grep + 5 or later > step / 10 or chores[1] > MOST_CHORE_RATIO * chores[0]


sys.exit(main(*sys.argv[1:]))
