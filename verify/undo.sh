#!/bin/sh
# Kills 200 turns that change files, and then their undo, at random moments. Nothing may be lost.
exec "$PYTHON" -B verify/journal/undo.py
