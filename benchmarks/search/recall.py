"""How often a passage that has the labelled answer is among the first two that search_files shows.

usage: recall.py TENON QUESTIONS_FOLDER [--tuning]
"""

import json
import re
import statistics
import sys
import tempfile
from pathlib import Path

from searching import Searcher

TUNING = 50
PLACE = re.compile(r"^\[\S+\.txt:\d+\]\n", re.MULTILINE)


def main(tenon: str, folder: str, *flags: str) -> int:
    cases = [json.loads(line) for line in Path(folder, "xquad.jsonl").read_text().splitlines()]
    cases = cases[:TUNING] if "--tuning" in flags else cases
    root = Path(folder, "xquad/articles").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        searcher = Searcher(tenon, Path(scratch, "home"))
        searcher.index(root)
        results = [searcher.search(root, case["prompt"]) for case in cases]
    for case, result in zip(cases, results, strict=True):
        passages = [passage.split("\n[More that")[0] for passage in PLACE.split(result)[1:3]]
        answer = re.compile(rf"(?<!\w){re.escape(case['answer'][0])}(?!\w)")
        case["found"] = any(answer.search(passage) for passage in passages)

    foreign = [case for case in cases if not case["prompt"].startswith("According")]
    groups = {"All": (cases, 0.97), "German or Spanish": (foreign, 0.9), "Held out": (cases[TUNING:], 0)}
    for name, (group, _) in groups.items():
        print(f"{name}: {sum(case['found'] for case in group)} of {len(group)}")
    print(f"Characters in a result: median {statistics.median(map(len, results)):.0f}, most {max(map(len, results))}")
    return any(sum(case["found"] for case in group) < share * len(group) for group, share in groups.values())


sys.exit(main(*sys.argv[1:]))
