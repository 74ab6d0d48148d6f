#!/bin/sh
# Has agent frameworks use `tenon serve` with their defaults, and compares its two routes on the default model.
set -eu
"$PYTHON" -m venv .build/frameworks
.build/frameworks/bin/pip install --quiet --requirement verify/serving/frameworks.txt
.build/frameworks/bin/python -B verify/serving/frameworks.py
"$PYTHON" -B verify/serving/routes.py 20
