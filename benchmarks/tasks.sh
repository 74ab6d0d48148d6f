#!/bin/sh
# The held-out multi-step tasks: 80% right, and none ending in a bare refusal, call markup or a loop.
set -eu
exec "${PYTHON:-python3}" -B benchmarks/calls/measure.py tasks "$@"
