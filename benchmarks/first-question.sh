#!/bin/sh
# From the start of a process to its first tool call, with a warm cache: at most a quarter of llama.cpp's time.
set -eu
exec "${PYTHON:-python3}" -B benchmarks/calls/measure.py first-call "$@"
