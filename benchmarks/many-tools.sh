#!/bin/sh
# Single calls with 100 tools loaded: at most 5 points less accurate than with each case's own tools.
set -eu
exec "${PYTHON:-python3}" -B benchmarks/calls/measure.py many-tools "$@"
