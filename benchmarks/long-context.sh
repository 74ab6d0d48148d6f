#!/bin/sh
# Times the embedded engine at 800 and 8,000 tokens of context, and checks that memory is little more than weights and state.
set -eu
model=$("${TENON:?Set TENON to the release build of tenon.}" pull --no-warm-up)
exec "${PYTHON:-python3}" -B benchmarks/peers/engine.py "$TENON" "$model" context
