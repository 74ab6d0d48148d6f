#!/bin/sh
# Kills 500 turns at random moments, and resumes each until it is done.
exec "$PYTHON" -B verify/journal/kills.py
