#!/bin/sh
# How many tokens a pass yields in the rewrites of the held-out edits, or of every Nth.
set -eu
PYTHONPATH=evaluations exec "${PYTHON:-python3}" -B benchmarks/chores/rewrites.py \
    "${TENON:?Set TENON to the release build of tenon.}" "$@"
