#!/bin/sh
# The held-out chores, or every Nth, beside an agent on natively built llama.cpp.
set -eu
PYTHONPATH=evaluations:benchmarks/search \
    exec "${PYTHON:?Set PYTHON to a Python that has llama-cpp-python.}" -B benchmarks/peers/chores.py "$TENON" "$@"
