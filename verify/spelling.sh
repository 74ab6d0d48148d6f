#!/bin/sh
# Text in many scripts reaches a tool unchanged.
exec "$PYTHON" -B verify/calls/spelling.py
