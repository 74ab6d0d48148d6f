#!/bin/sh
# The last 100 leaderboard cases: at least 79 right on the default model, with no invalid call.
set -eu
exec "${PYTHON:-python3}" -B benchmarks/calls/measure.py accuracy "$@"
