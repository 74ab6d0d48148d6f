#!/bin/sh
# The held-out tasks that the peer can run, from an empty cache: at most 0.4 of its time, and 5 points more right.
set -eu
exec "${PYTHON:-python3}" -B benchmarks/calls/measure.py task-speed "$@"
