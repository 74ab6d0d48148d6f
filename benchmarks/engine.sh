#!/bin/sh
# Times the embedded engine beside natively built llama.cpp, on the default model and 2 threads, then at a long context.
# Prompts must be 2.2 times as fast and generation no slower, within the weights, the state in use and 300 MB.
set -eu
model=$("${TENON:?Set TENON to the release build of tenon.}" pull)
exec "${PYTHON:?Set PYTHON to a Python that has llama-cpp-python.}" -B benchmarks/peers/engine.py "$TENON" "$model"
