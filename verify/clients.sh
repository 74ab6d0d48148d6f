#!/bin/sh
# Has other people's clients use `tenon serve` on the default model, and drives the workbench in Chromium.
set -eu
"$PYTHON" -B verify/serving/clients.py
"$PYTHON" -B verify/serving/workbench.py
