#!/bin/sh
# The last 100 leaderboard cases: 10 points above llama.cpp, with no invalid call, in at most half of its time.
set -eu
exec "${PYTHON:-python3}" -B benchmarks/calls/measure.py accuracy "$@"
