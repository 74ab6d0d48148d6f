#!/bin/sh
# Has other people's clients use `tenon serve` on the default model.
set -eu
"$PYTHON" -B verify/serving/clients.py
