#!/bin/sh
# The 135M model at temperature 1.5 completes 200 seeded calls, and Python's jsonschema accepts each.
set -eu
exec "${PYTHON:-python3}" -B verify/calls/hot_calls.py "$@"
