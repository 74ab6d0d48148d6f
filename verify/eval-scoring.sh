#!/bin/sh
# Checks that `tenon eval` and the reference scorer agree, case by case, on the first cases of the leaderboard sample.
set -eu
data=${TENON_DATA:?Set TENON_DATA to the folder of public data. See docs/performance.md.}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
head -n "${CASES:-20}" "$data/data/calls.jsonl" >"$work/cases.jsonl"
"$TENON" eval "$work/cases.jsonl" --json --max-tokens 300 "$@" >"$work/results.jsonl"
PYTHONPATH=benchmarks/calls "$PYTHON" -B - "$work/cases.jsonl" "$work/results.jsonl" <<'CHECK'
import sys

from score_calls import passes, read

for case, result in zip(read(sys.argv[1]), read(sys.argv[2]), strict=True):
    assert result["passed"] == passes(result["calls"], case["expected"]), result
print("ok: both scorers agree on every case")
CHECK
