#!/bin/sh
# Times the embedded engine beside natively built llama.cpp, on the default model at Q4_0 and Q4_K_M, with 2 threads.
set -eu
model=$("${TENON:?Set TENON to the release build of tenon.}" pull --no-warm-up)
exec "${PYTHON:?Set PYTHON to a Python that has llama-cpp-python.}" -B benchmarks/peers/engine.py "$TENON" "$model" peer Q4_K_M
