#!/bin/sh
# Token masks against llguidance: at most half its mean mask time and median compile time, and no worse at p99.
set -eu
data=${TENON_DATA:?Set TENON_DATA to the folder of public data. See docs/performance.md.}
exec "${PYTHON:-python3}" -B benchmarks/masks/compare.py "${TENON:?Set TENON to the built command.}" "$data" "$@"
