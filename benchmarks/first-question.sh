#!/bin/sh
# The README's chore with an empty cache, after `tenon pull`, later on, and with one more file in its folder.
set -eu
PYTHONPATH=benchmarks/search exec "${PYTHON:-python3}" -B benchmarks/chores/first_question.py \
    "${TENON:?Set TENON to the release build of tenon.}"
