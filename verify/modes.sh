#!/bin/sh
# The default model calls tools when it should, and holds to each mode.
set -eu
exec "${PYTHON:-python3}" -B verify/calls/modes.py "$@"
