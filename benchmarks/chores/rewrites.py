"""Counts the tokens that a pass of the model yields while `revise_file` rewrites a file.

usage: rewrites.py TENON [N]

N takes only every Nth of the held-out edits.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from attempts import Runner
from sets import load

TIME_LIMIT = 600
# A guard against regression. It is low because drafts are shorter with AVX2.
LEAST_TOKENS_A_PASS = 3


def rewrites(trace: Path) -> list[dict]:
    """What the trace says of the requests that began inside a call of `revise_file`."""
    events = json.loads(trace.read_text())["traceEvents"]
    spans = [range(event["ts"], event["ts"] + event["dur"]) for event in events if event["name"] == "revise_file"]
    requests = [event for event in events if "forward_passes" in event.get("args", {})]
    return [event["args"] for event in requests if any(event["ts"] in span for span in spans)]


def main(tenon: str, every: str = "1") -> bool:
    requests = []
    with tempfile.TemporaryDirectory() as scratch:
        trace = Path(scratch, "trace.json")
        runner = Runner(tenon, ["--threads=2", f"--trace={trace}"], Path(scratch), TIME_LIMIT)
        for task in load("edits", "held-out")[:: int(every)]:
            runner.attempt(task)
            requests += rewrites(trace)
            trace.unlink()
    tokens, passes = (sum(request[key] for request in requests) for key in ("generated_tokens", "forward_passes"))
    if not passes:
        sys.exit("The model rewrote no file.")
    print(f"{len(requests)} rewrites, {tokens} tokens, {tokens / passes:.1f} a pass (at least {LEAST_TOKENS_A_PASS})")
    return tokens / passes >= LEAST_TOKENS_A_PASS


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) not in (2, 3) else not main(os.path.abspath(sys.argv[1]), *sys.argv[2:]))
