#!/bin/sh
# Drives the workbench in Chromium, and leaves screenshots in .build/. It installs the browser and its driver if need be.
set -eu
scripts/dependencies.sh browser
if ! "$PYTHON" -c 'import playwright' 2>/dev/null; then
    "$PYTHON" -m venv .build/playwright
    PYTHON=.build/playwright/bin/python
    "$PYTHON" -m pip install --quiet "$(grep '^playwright==' verify/requirements.txt)"
fi
"$PYTHON" -B verify/workbench/drive.py
