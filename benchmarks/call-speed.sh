#!/bin/sh
# The first 50 leaderboard cases from an empty cache: at most 0.4 of llama.cpp's time, and no less accurate.
set -eu
exec "${PYTHON:-python3}" -B benchmarks/calls/measure.py speed "$@"
