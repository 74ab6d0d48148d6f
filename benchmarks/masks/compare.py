"""Runs `tenon bench masks` and llguidance on the same schemas, and fails if a target is missed.

usage: compare.py TENON DATA_FOLDER [TOKENIZER.json]
"""

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac/tokenizer.json"
LEAST_PASSING = 850
# The most that each time may be, as a share of the peer's.
RATIOS = [("mask_us", "mean", 0.5), ("mask_us", "p99", 1), ("compile_us", "p50", 0.5), ("compile_us", "p99", 1)]


def fetch_tokenizer() -> str:
    path = Path(".build/smollm2-tokenizer.json")
    if not path.exists():
        with urllib.request.urlopen(f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/{TOKENIZER}") as reply:
            content = reply.read()
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return str(path)


def main(tenon: str, data: str, tokenizer: str | None = None) -> int:
    cases = Path(data, "data/schemas.jsonl")
    peer_script = Path(__file__).with_name("peer.py")
    peer = json.loads(subprocess.check_output([sys.executable, peer_script, cases, tokenizer or fetch_tokenizer()]))
    ours = json.loads(subprocess.check_output([tenon, "bench", "masks", cases, "--json"]))
    print(f"tenon       {json.dumps(ours)}\nllguidance  {json.dumps(peer)}")
    checks = [
        (f"{ours['passing']} passing, at least {LEAST_PASSING}", ours["passing"] >= LEAST_PASSING),
        (f"{ours['invalid_accepted']} accept an invalid instance", ours["invalid_accepted"] == 0),
    ]
    for figure, statistic, limit in RATIOS:
        ratio = ours[figure][statistic] / peer[figure][statistic]
        checks.append((f"{figure} {statistic} is {ratio:.2f} of the peer's, at most {limit}", ratio <= limit))
    for text, is_met in checks:
        print(f"{'met   ' if is_met else 'MISSED'}  {text}")
    return 0 if all(is_met for _, is_met in checks) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
