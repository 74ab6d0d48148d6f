#!/bin/sh
# The held-out edits, on the default model. Arguments go to evaluations/run.py.
set -eu
exec "${PYTHON:-python3}" -B evaluations/run.py held-out edits "$@"
