#!/bin/sh
# Times 1,000 turns of a saved chat beside 100.
exec "$PYTHON" -B verify/journal/turns.py
